#include "w2v/evaluate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "base/interrupt.h"
#include "base/status.h"
#include "base/unicode.h"

namespace w2v {
namespace {

constexpr size_t kDefaultAnalogyWords = 30000;
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// The words that a set may use.
class WordsInRange {
 public:
  WordsInRange(const WordSpace& space, size_t limit, bool ignore_case)
      : space_(space), ignore_case_(ignore_case) {
    const Vocabulary& vocabulary = space.vocabulary();
    size_ = limit == 0 ? vocabulary.size() : std::min(limit, vocabulary.size());
    // With subwords, a word that is out of range must be told from an unknown one.
    const size_t count = space.embeddings().subwords ? vocabulary.size() : size_;
    ids_.reserve(count);
    for (WordId id = 0; id < count; ++id) {
      if (id % 1024 == 0) AllowInterrupt();
      const auto entry = ids_.try_emplace(Key(vocabulary.word(id)), id).first;
      leaders_.push_back(entry->second);
      all_folded_ &= entry->first == vocabulary.word(id);
    }
  }

  size_t size() const { return size_; }
  // The row that stands for all the spellings of a word.
  WordId Leader(WordId id) const { return leaders_[id]; }

  std::optional<WordId> Find(const std::string& word) const {
    const auto found = ids_.find(Key(word));
    return found == ids_.end() || found->second >= size_ ? std::nullopt
                                                         : std::optional(found->second);
  }

  // Empty if the word has none.
  std::vector<float> UnitVector(const std::string& word) const {
    if (const std::optional<WordId> id = Find(word)) return space_.UnitVector(*id);
    if (!space_.embeddings().subwords || ids_.contains(Key(word))) return {};
    std::vector<float> vector =
        space_.embeddings().Vector(all_folded_ ? Key(word) : word).value_or(std::vector<float>());
    ScaleToUnit(vector);
    return vector;
  }

 private:
  std::string Key(const std::string& word) const { return ignore_case_ ? FoldCase(word) : word; }

  const WordSpace& space_;
  bool ignore_case_;
  bool all_folded_ = true;
  size_t size_;
  absl::flat_hash_map<std::string, WordId> ids_;
  std::vector<WordId> leaders_;
};

using Outcomes = absl::StatusOr<std::vector<double>>;

Outcomes Answer(const WordSpace& space, const std::vector<RatedPair>& pairs,
                const Scoring& scoring) {
  const WordsInRange words(space, scoring.restrict_vocab.value_or(0), scoring.ignore_case);
  std::vector<double> cosines;
  for (const RatedPair& pair : pairs) {
    const std::vector<float> a = words.UnitVector(pair.words[0]);
    const std::vector<float> b = words.UnitVector(pair.words[1]);
    cosines.push_back(a.empty() || b.empty() ? kUndefined : Cosine(a, b));
  }
  return cosines;
}

Outcomes Answer(const WordSpace& space, const std::vector<Analogy>& analogies,
                const Scoring& scoring) {
  const WordsInRange words(space, scoring.restrict_vocab.value_or(kDefaultAnalogyWords),
                           scoring.ignore_case);
  W2V_ASSIGN_OR_RETURN(Matrix queries, Matrix::Zeros(analogies.size(), space.columns()));
  std::vector<size_t> asked;
  for (size_t item = 0; item < analogies.size(); ++item) {
    AllowInterrupt();
    const std::vector<float> a = words.UnitVector(analogies[item][0]);
    const std::vector<float> b = words.UnitVector(analogies[item][1]);
    const std::vector<float> c = words.UnitVector(analogies[item][2]);
    if (a.empty() || b.empty() || c.empty() || !words.Find(analogies[item][3])) continue;
    for (size_t k = 0; k < a.size(); ++k) queries[asked.size()][k] = b[k] - a[k] + c[k];
    asked.push_back(item);
  }
  // The question's own three words are passed over, and up to four other spellings of them.
  constexpr size_t kCandidates = 8;
  const auto rankings =
      space.Nearest(queries.Share(asked.size(), space.columns()), kCandidates, words.size());
  std::vector<double> outcomes(analogies.size(), kUndefined);
  for (const auto [item, ranking] : std::views::zip(asked, rankings)) {
    std::array<std::optional<WordId>, 4> ids;
    std::ranges::transform(analogies[item], ids.begin(),
                           [&](auto& word) { return words.Find(word); });
    outcomes[item] = 0;
    for (const Neighbour& candidate : ranking) {
      const WordId word = words.Leader(candidate.word);
      if (word == ids[0] || word == ids[1] || word == ids[2]) continue;
      outcomes[item] = word == ids[3] ? 1 : 0;
      break;
    }
  }
  return outcomes;
}

double Mean(const std::vector<double>& values) {
  return values.empty()
             ? kUndefined
             : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// Ties share the mean of their ranks.
std::vector<double> Ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) / 2);
  }
  return ranks;
}

double Correlation(const std::vector<double>& x, const std::vector<double>& y) {
  const auto covariance = [](const std::vector<double>& a, const std::vector<double>& b) {
    const auto product = [a_mean = Mean(a), b_mean = Mean(b)](double u, double v) {
      return (u - a_mean) * (v - b_mean);
    };
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(), product);
  };
  const double scale = std::sqrt(covariance(x, x) * covariance(y, y));
  return scale > 0 ? covariance(x, y) / scale : kUndefined;
}

Score Summarise(const Items& items, const std::vector<double>& outcomes, size_t begin, size_t end) {
  const auto* pairs = std::get_if<std::vector<RatedPair>>(&items);
  std::vector<double> covered;
  std::vector<double> ratings;
  for (size_t item = begin; item < end; ++item) {
    if (std::isnan(outcomes[item])) continue;
    covered.push_back(outcomes[item]);
    if (pairs != nullptr) ratings.push_back((*pairs)[item].rating);
  }
  if (pairs == nullptr) return {Mean(covered), kUndefined, covered.size(), end - begin};
  return {Correlation(Ranks(ratings), Ranks(covered)), Correlation(ratings, covered),
          covered.size(), end - begin};
}

}  // namespace

absl::StatusOr<Evaluation> Evaluate(const WordSpace& space, const EvaluationSet& set,
                                    const Scoring& scoring) {
  Evaluation result;
  const auto answer = [&](const auto& items) { return Answer(space, items, scoring); };
  W2V_ASSIGN_OR_RETURN(result.outcomes, std::visit(answer, set.items));
  if (scoring.counts_unknown)
    std::ranges::replace_if(result.outcomes, [](double outcome) { return std::isnan(outcome); }, 0);
  result.total = Summarise(set.items, result.outcomes, 0, result.outcomes.size());
  for (const auto& [name, begin, end] : set.sections) {
    result.sections.push_back(Summarise(set.items, result.outcomes, begin, end));
  }
  return result;
}

}  // namespace w2v
