#include "objective/label_sets.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "base/interrupt.h"
#include "corpus/contents.h"
#include "sampling/skips.h"

namespace w2v {
namespace {

// Counts the labels around one word at a time, in an array with a place for every label.
class Tally {
 public:
  Tally(std::span<const Token> labels, size_t distinct, const Options& options)
      : labels_(labels),
        radius_(options.window),
        skips_(options.num_skips > 0 ? options.num_skips : 2 * radius_),
        seed_(options.seed),
        counts_(distinct),
        seen_(distinct + 1) {}

  std::vector<SeenLabel> Around(WordId word, std::span<const size_t> places) {
    constexpr size_t kLookAhead = 8;
    Random random(seed_, Purpose::kLabels, word);
    size_t seen = 0;
    for (size_t index = 0; const size_t centre : places) {
      __builtin_prefetch(&labels_[places[std::min(index++ + kLookAhead, places.size() - 1)]]);
      size_t begin = centre;
      size_t end = centre + 1;
      while (centre - begin < radius_ && !labels_[begin].starts_line()) --begin;
      while (end - centre <= radius_ && end < labels_.size() && !labels_[end].starts_line()) ++end;
      DrawSkips(begin, centre, end, skips_, random, [&](size_t place) {
        seen_[seen] = labels_[place].word();
        seen += static_cast<size_t>(counts_[seen_[seen]]++ == 0);
      });
    }
    std::vector<SeenLabel> set(seen);
    for (size_t k = 0; k < seen; ++k)
      set[k] = {seen_[k], static_cast<float>(std::exchange(counts_[seen_[k]], 0))};
    return set;
  }

 private:
  std::span<const Token> labels_;
  size_t radius_;
  size_t skips_;
  uint64_t seed_;
  std::vector<uint64_t> counts_;
  std::vector<WordId> seen_;
};

// How strongly a label goes with a word.
class Scorer {
 public:
  Scorer(Prune kind, size_t labels, const LabelSets& sets)
      : kind_(kind), words_(static_cast<double>(sets.size())), label_totals_(labels) {
    for (const auto& set : sets) {
      for (const auto [label, count] : set) label_totals_[label] += kind == Prune::kPmi ? count : 1;
    }
    total_ = std::reduce(label_totals_.begin(), label_totals_.end());
  }

  double operator()(const SeenLabel& seen, double word_total) const {
    const double label_total = label_totals_[seen.label];
    if (kind_ == Prune::kPmi) return std::log(seen.count * total_ / (word_total * label_total));
    return kind_ == Prune::kTfIdf ? seen.count * std::log(words_ / label_total) : seen.count;
  }

 private:
  Prune kind_;
  double words_;
  std::vector<double> label_totals_;  // For PMI a label's count, and otherwise the words it has.
  double total_ = 0;
};

}  // namespace

size_t CountLabels(const Corpus& corpus) {
  const auto& labels = corpus.contents().labels;
  return (labels ? labels->vocabulary : corpus.vocabulary()).size();
}

LabelSets CollectLabels(const Corpus& corpus, const Options& options, size_t places_per_pass) {
  const Corpus::Contents& contents = corpus.contents();
  const std::span<const Token> tokens = contents.text.tokens();
  const std::span<const Token> labels = contents.labels ? contents.labels->text.tokens() : tokens;
  const size_t words = corpus.vocabulary().size();

  // Where each word's places would start in a list of all places, sorted by word.
  std::vector<size_t> starts(words + 2);
  for (const Token token : tokens) ++starts[token.word() + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  LabelSets sets(words);
  tbb::enumerable_thread_specific<Tally> tallies(labels, CountLabels(corpus), options);
  for (size_t first = 0, end = 0; first < words; first = end) {
    for (++end; end < words && starts[end + 1] - starts[first] <= places_per_pass;) ++end;
    std::vector<size_t> places(starts[end] - starts[first]);
    std::vector<size_t> next(&starts[first], &starts[end]);
    for (size_t place = 0; place < tokens.size(); ++place) {
      const size_t word = tokens[place].word();
      if (word >= first && word < end) places[next[word - first]++ - starts[first]] = place;
    }
    // The first words have most of the places, so ranges of words must be split finely.
    const auto tally = [&](size_t word) {
      AllowInterrupt();
      const auto own =
          std::span(places).subspan(starts[word] - starts[first], starts[word + 1] - starts[word]);
      sets[word] = tallies.local().Around(static_cast<WordId>(word), own);
    };
    tbb::parallel_for(first, end, tally, tbb::simple_partitioner());
  }
  return sets;
}

void PruneLabels(const Config& config, size_t labels, LabelSets& sets) {
  const Recipe& recipe = config.recipe;
  if (recipe.prune == Prune::kNone) return;
  const Scorer scorer(recipe.prune, labels, sets);
  const auto top = static_cast<size_t>(config.options.prune_top);
  tbb::parallel_for(size_t{0}, sets.size(), [&](size_t word) {
    AllowInterrupt();
    double word_total = 0;
    for (const SeenLabel& seen : sets[word]) word_total += seen.count;
    // Best first, and of equals the more frequent label.
    std::vector<std::tuple<double, WordId, float>> ranked;
    for (const SeenLabel& seen : sets[word]) {
      const double score = scorer(seen, word_total);
      if (score >= recipe.prune_threshold) ranked.emplace_back(-score, seen.label, seen.count);
    }
    if (top > 0 && top < ranked.size()) {
      std::ranges::nth_element(ranked, ranked.begin() + static_cast<ptrdiff_t>(top));
      ranked.resize(top);
    }
    sets[word].clear();
    for (const auto& [score, label, count] : ranked) sets[word].push_back({label, count});
  });
}

}  // namespace w2v
