#include "w2v/checkpoint.h"

#include <algorithm>
#include <ranges>

#include "base/status.h"
#include "corpus/guess_phrases.h"
#include "corpus/source.h"
#include "model/state.h"

namespace w2v {

Checkpoint::Checkpoint(RunState state) : state_(std::make_shared<RunState>(std::move(state))) {}

absl::StatusOr<Checkpoint> Checkpoint::FromVectors(const Embeddings& embeddings) {
  std::vector<WordCount> words;
  std::vector<size_t> rows;
  for (WordId row = 0; row < embeddings.vocabulary.size(); ++row) {
    const std::string& word = embeddings.vocabulary.word(row);
    if (embeddings.vocabulary.Find(word) != row) continue;  // Of repeats, the first counts.
    words.push_back({word});
    rows.push_back(row);
  }
  Options options;
  options.size = static_cast<int64_t>(embeddings.vectors.columns());
  W2V_ASSIGN_OR_RETURN(const Config config, Config::Resolve(options));
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create({{kInputs, rows.size()}}, LayoutFor(config)));
  for (const auto [word, row] : std::views::enumerate(rows)) {
    std::ranges::copy(embeddings.vectors[row], model[kInputs][word].begin());
  }
  return Checkpoint({.config = config,
                     .vocabulary = Vocabulary(std::move(words)),
                     .cursor = {.fraction = 1},
                     .model = std::move(model)});
}

const Vocabulary& Checkpoint::vocabulary() const { return state_->vocabulary; }

bool Checkpoint::finished() const { return fraction() == 1; }

double Checkpoint::fraction() const { return state_->cursor.fraction; }

Settings& Checkpoint::notes() { return state_->notes; }

bool Checkpoint::has_output_vectors() const {
  const Model& model = state_->model;
  return model.Has(kOutputs) && std::holds_alternative<RunWords>(model.table(kOutputs).keys);
}

absl::StatusOr<Embeddings> Checkpoint::Vectors(WhichVectors which) const {
  const Model& model = state_->model;
  const size_t words = vocabulary().size();
  if (which != WhichVectors::kInput && !has_output_vectors()) {
    return Invalid("this model has no output vector for each word");
  }
  const Matrix& first = model[which == WhichVectors::kOutput ? kOutputs : kInputs];
  const auto subwords = which == WhichVectors::kOutput ? nullptr : state_->Subwords();
  if (which != WhichVectors::kSum && state_->output_order.empty() && !subwords) {
    return Embeddings{state_->vocabulary, first.Share(words, model.layout.size)};
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(words, model.layout.size));
  for (size_t row = 0; row < words; ++row) {
    const WordId word = state_->WordAt(row);
    const std::span<float> vector = vectors[row];
    std::copy_n(first[word].begin(), vector.size(), vector.begin());
    if (subwords) subwords->Compose(vocabulary().word(word), first[word], vector);
    if (which != WhichVectors::kSum) continue;
    std::ranges::transform(vector, model[kOutputs][word], vector.begin(), std::plus<>());
  }
  return Embeddings{state_->WordsInOutputOrder(), std::move(vectors), subwords};
}

Options Checkpoint::OptionsToResume() const { return state_->config.OptionsToResume(); }

Options Checkpoint::OptionsToContinue() const { return state_->config.OptionsToContinue(); }

Reading Checkpoint::ReadingToResume() const {
  return {.fixed_words = state_->vocabulary, .phrases = state_->phrases, .rules = state_->rules};
}

Reading Checkpoint::ReadingToContinue() const {
  std::optional<Phrases> phrases = state_->phrases;
  if (const Options& options = state_->config.options; !phrases && JoinsPhrases(options, {})) {
    // Checkpoint version 1 did not store them.
    phrases = GuessPhrases(vocabulary(),
                           options.read_phrases.empty() ? options.phrases : Phrases::kMaxPasses);
  }
  return {.old_words = state_->WordsInOutputOrder(),
          .old_phrases = phrases,
          .rules = {.folds_twins = state_->rules.folds_twins}};
}

}  // namespace w2v
