#include "train/start.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/status.h"
#include "base/team.h"
#include "corpus/contents.h"
#include "objective/label_sets.h"
#include "options/stored.h"
#include "sampling/subsampler.h"

namespace w2v {
namespace {

Model::Shape ShapeFor(const Corpus& corpus, const Recipe& recipe, size_t ngrams) {
  const size_t words = corpus.vocabulary().size();
  if (recipe.loss == Loss::kMultiLabel) return {words, CountLabels(corpus)};
  return {words, recipe.negative > 0 ? words : 0, recipe.tree ? words - 1 : 0, ngrams};
}

std::vector<uint32_t> ChooseBuckets(const Vocabulary& words, const Recipe& recipe, double sample,
                                    const Checkpoint* earlier) {
  if (!recipe.ngrams) return {};
  std::vector<double> uses = KeepChances(words, sample);
  for (size_t word = 0; word < uses.size(); ++word)
    uses[word] *= static_cast<double>(words.entries()[word].count);
  std::vector<uint32_t> buckets = BucketsInUse(words, uses, *recipe.ngrams);
  if (earlier == nullptr || Recipe(earlier->OptionsToResume()).ngrams != recipe.ngrams)
    return buckets;
  const NgramIndex used(*recipe.ngrams, buckets);
  std::ranges::copy_if(earlier->contents().buckets, std::back_inserter(buckets),
                       [&](uint32_t bucket) { return !used.RowOf(bucket); });
  return buckets;
}

// Rows of n-grams that the earlier model lacked stood for zeros.
void TakeOverNgrams(const Checkpoint& earlier, size_t floats, const Checkpoint& state) {
  Checkpoint::Contents& now = state.contents();
  const auto old = SubwordsOf(earlier);
  for (size_t row = 0; row < now.buckets.size(); ++row) {
    float* const to = now.model.ngrams[row].data();
    if (const std::optional<uint32_t> from = old->index.RowOf(now.buckets[row])) {
      std::copy_n(old->rows[*from].data(), floats, to);
    } else {
      std::fill_n(to, now.model.layout.size, 0.0F);
    }
  }
}

// For models that make their vectors from different rows.
absl::Status TakeOverVectors(const Checkpoint& earlier, const Checkpoint& state) {
  W2V_ASSIGN_OR_RETURN(const Embeddings old, earlier.Vectors());
  const Checkpoint::Contents& now = state.contents();
  const auto subwords = SubwordsOf(state);
  for (WordId place = 0; place < old.vocabulary.size(); ++place) {
    const std::span<float> own = state.contents().model.inputs[now.WordAt(place)];
    if (subwords) {
      subwords->Decompose(old.vocabulary.word(place), old.vectors[place], own);
    } else {
      std::ranges::copy(old.vectors[place], own.begin());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Checkpoint> NewState(const Corpus& corpus, const Options& options,
                                    const Checkpoint* earlier) {
  W2V_RETURN_IF_ERROR(Validate(options));
  const double sample = SampleFor(options, corpus.vocabulary());
  std::vector<uint32_t> buckets =
      ChooseBuckets(corpus.vocabulary(), Recipe(options), sample, earlier);
  const auto create = [&] {
    return Model::Create(ShapeFor(corpus, Recipe(options), buckets.size()), LayoutFor(options),
                         options.initial, options.seed);
  };
  W2V_ASSIGN_OR_RETURN(Model model, WithThreads(options.threads, create));
  return Checkpoint({.options = StoredOptions(options),
                     .defaults = DefaultsUsed(options, sample),
                     .vocabulary = corpus.vocabulary(),
                     .output_order = corpus.contents().output_order,
                     .fingerprint = corpus.contents().fingerprint,
                     .rules = corpus.contents().rules,
                     .phrases = corpus.phrases(),
                     .buckets = std::move(buckets),
                     .model = std::move(model)});
}

absl::StatusOr<bool> TakeOverRows(const Checkpoint& earlier, const Options& options,
                                  const Checkpoint& state) {
  const Checkpoint::Contents& old = earlier.contents();
  Checkpoint::Contents& now = state.contents();
  const Options old_options = earlier.OptionsToResume();
  const bool same_loss = Recipe(old_options).loss == Recipe(options).loss;
  const bool outputs = same_loss && options.labels.empty() && now.model.outputs.rows() > 0 &&
                       earlier.has_output_vectors();
  // Biases and the optimizer's state mean the same only where everything else does.
  const size_t floats = same_loss && old.model.layout == now.model.layout
                            ? now.model.layout.floats()
                            : now.model.layout.size;
  for (WordId from = 0; from < old.vocabulary.size(); ++from) {
    const std::optional<WordId> to = now.vocabulary.Find(old.vocabulary.word(from));
    if (!to) continue;
    std::copy_n(old.model.inputs[from].data(), floats, now.model.inputs[*to].data());
    if (outputs) std::copy_n(old.model.outputs[from].data(), floats, now.model.outputs[*to].data());
  }
  if (Recipe(old_options).ngrams != Recipe(options).ngrams) {
    W2V_RETURN_IF_ERROR(TakeOverVectors(earlier, state));
  } else if (Recipe(options).ngrams) {
    TakeOverNgrams(earlier, floats, state);
  }
  return outputs;
}

absl::Status PrepareToResume(const Corpus& corpus, const Options& options,
                             const Checkpoint& stopped) {
  Checkpoint::Contents& state = stopped.contents();
  W2V_RETURN_IF_ERROR(Validate(options));
  W2V_RETURN_IF_ERROR(CheckSameRun(stopped.OptionsToResume(), options));
  if (!corpus.contents().fingerprint.Matches(state.fingerprint) ||
      corpus.vocabulary().size() != state.vocabulary.size() ||
      ShapeFor(corpus, Recipe(options), state.buckets.size()) != state.model.shape()) {
    return absl::FailedPreconditionError(Format(
        "the corpus ({}){} has changed since the checkpoint; -init goes on with new text",
        DescribeInputs(options), options.loss == Loss::kMultiLabel ? " or its -labels" : ""));
  }
  state.phrases = corpus.phrases();  // Version 1 did not store them.
  if (const Team* team = corpus.contents().team;
      team != nullptr && state.place.ranks.size() == team->size()) {
    state.place.chunks = state.place.ranks[team->rank()].chunks;
    state.place.work = state.place.ranks[team->rank()].work;
  }
  state.options = StoredOptions(options);
  std::erase_if(state.options, [&](const auto& setting) {
    return std::ranges::contains(state.defaults, setting);
  });
  return absl::OkStatus();
}

}  // namespace w2v
