#include "train/start.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/contents.h"
#include "objective/label_sets.h"
#include "options/stored.h"

namespace w2v {
namespace {

Model::Shape ShapeFor(const Corpus& corpus, const Recipe& recipe) {
  const size_t words = corpus.vocabulary().size();
  if (recipe.loss == Loss::kMultiLabel) return {words, CountLabels(corpus)};
  return {words, recipe.negative > 0 ? words : 0, recipe.tree ? words - 1 : 0};
}

Settings Store(Options options) { return StoredSettings(TrainingOptions(options)); }

}  // namespace

absl::StatusOr<Checkpoint> NewState(const Corpus& corpus, const Options& options) {
  W2V_RETURN_IF_ERROR(Validate(options));
  const auto create = [&] {
    return Model::Create(ShapeFor(corpus, Recipe(options)), LayoutFor(options), options.initial,
                         options.seed);
  };
  W2V_ASSIGN_OR_RETURN(Model model, WithThreads(options.threads, create));
  return Checkpoint({.options = Store(options),
                     .defaults = DefaultsUsed(options),
                     .vocabulary = corpus.vocabulary(),
                     .output_order = corpus.contents().output_order,
                     .fingerprint = corpus.contents().fingerprint,
                     .model = std::move(model)});
}

bool TakeOverRows(const Checkpoint& earlier, const Options& options, const Checkpoint& state) {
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
  return outputs;
}

absl::Status PrepareToResume(const Corpus& corpus, const Options& options,
                             const Checkpoint& stopped) {
  Checkpoint::Contents& state = stopped.contents();
  W2V_RETURN_IF_ERROR(Validate(options));
  W2V_RETURN_IF_ERROR(CheckSameRun(stopped.OptionsToResume(), options));
  if (corpus.contents().fingerprint != state.fingerprint ||
      corpus.vocabulary().size() != state.vocabulary.size() ||
      ShapeFor(corpus, Recipe(options)) != state.model.shape()) {
    return absl::FailedPreconditionError(fmt::format(
        "the corpus ({}){} has changed since the checkpoint; -init goes on with new text",
        DescribeInputs(options), options.loss == Loss::kMultiLabel ? " or its -labels" : ""));
  }
  state.options = Store(options);
  std::erase_if(state.options, [&](const auto& setting) {
    return std::ranges::find(state.defaults, setting) != state.defaults.end();
  });
  return absl::OkStatus();
}

}  // namespace w2v
