#include "model/state.h"

#include <algorithm>
#include <ranges>

#include "base/status.h"
#include "corpus/guess_phrases.h"
#include "corpus/source.h"
#include "options/stored.h"

namespace w2v {

Vocabulary WordsInOutputOrder(const Checkpoint::Contents& state) {
  if (state.output_order.empty()) return state.vocabulary;
  std::vector<WordCount> words;
  words.reserve(state.output_order.size());
  for (const WordId word : state.output_order) words.push_back(state.vocabulary.entries()[word]);
  return Vocabulary(std::move(words));
}

std::shared_ptr<const Embeddings::Subwords> SubwordsOf(const Checkpoint& state) {
  const std::optional<NgramRule> rule = Recipe(state.OptionsToResume()).ngrams;
  if (!rule) return nullptr;
  const Model& model = state.contents().model;
  return std::make_shared<Embeddings::Subwords>(
      Embeddings::Subwords{NgramIndex(*rule, state.contents().buckets),
                           model.ngrams.Share(model.ngrams.rows(), model.layout.size)});
}

RowLayout LayoutFor(const Options& options) {
  const Recipe recipe(options);
  RowLayout layout{.size = static_cast<size_t>(options.size), .optimizer = recipe.optimizer};
  if (recipe.loss == Loss::kNce) layout.biases = 1;
  if (recipe.loss == Loss::kMultiLabel && options.bias) layout.biases = 2;
  return layout;
}

Checkpoint::Checkpoint(Contents contents)
    : contents_(std::make_shared<Contents>(std::move(contents))) {}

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
  W2V_RETURN_IF_ERROR(Validate(options));
  W2V_ASSIGN_OR_RETURN(Model model,
                       Model::Create({rows.size()}, LayoutFor(options), options.initial, 0));
  for (const auto [word, row] : std::views::enumerate(rows)) {
    std::ranges::copy(embeddings.vectors[row], model.inputs[word].begin());
  }
  return Checkpoint({.options = StoredOptions(options),
                     .vocabulary = Vocabulary(std::move(words)),
                     .place = {.fraction = 1},
                     .model = std::move(model)});
}

const Vocabulary& Checkpoint::vocabulary() const { return contents_->vocabulary; }

bool Checkpoint::finished() const { return fraction() == 1; }

double Checkpoint::fraction() const { return contents_->place.fraction; }

Settings& Checkpoint::notes() { return contents_->notes; }

bool Checkpoint::has_output_vectors() const {
  return contents_->model.outputs.rows() == vocabulary().size() && OptionsToResume().labels.empty();
}

absl::StatusOr<Embeddings> Checkpoint::Vectors(WhichVectors which) const {
  const Model& model = contents_->model;
  const size_t words = model.inputs.rows();
  if (which != WhichVectors::kInput && !has_output_vectors()) {
    return Invalid("this model has no output vector for each word");
  }
  const Matrix& first = which == WhichVectors::kOutput ? model.outputs : model.inputs;
  const auto subwords = which == WhichVectors::kOutput ? nullptr : SubwordsOf(*this);
  if (which != WhichVectors::kSum && contents_->output_order.empty() && !subwords) {
    return Embeddings{contents_->vocabulary, first.Share(words, model.layout.size)};
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(words, model.layout.size));
  for (size_t row = 0; row < words; ++row) {
    const WordId word = contents_->WordAt(row);
    const std::span<float> vector = vectors[row];
    std::copy_n(first[word].begin(), vector.size(), vector.begin());
    if (subwords) subwords->Compose(vocabulary().word(word), first[word], vector);
    if (which != WhichVectors::kSum) continue;
    std::ranges::transform(vector, model.outputs[word], vector.begin(), std::plus<>());
  }
  return Embeddings{WordsInOutputOrder(*contents_), std::move(vectors), subwords};
}

// The settings were checked when they were stored or loaded.

Options Checkpoint::OptionsToResume() const {
  Options options;
  Apply(contents_->defaults, TrainingOptions(options)).IgnoreError();
  Apply(contents_->options, TrainingOptions(options)).IgnoreError();
  return options;
}

Options Checkpoint::OptionsToContinue() const {
  Options options;
  const OptionTable table = TrainingOptions(options);
  for (const auto& [name, text] : contents_->options) {
    const Option& option = *FindOption(name, table);
    if (option.scope == Scope::kModel) option.Set(text).IgnoreError();
  }
  options.phrases = 0;  // The reading has the model's own.
  return options;
}

Reading Checkpoint::ReadingToResume() const {
  return {.fixed_words = contents_->vocabulary,
          .phrases = contents_->phrases,
          .rules = contents_->rules};
}

Reading Checkpoint::ReadingToContinue() const {
  std::optional<Phrases> phrases = contents_->phrases;
  if (const Options options = OptionsToResume(); !phrases && JoinsPhrases(options, {})) {
    phrases = GuessPhrases(vocabulary(),
                           options.read_phrases.empty() ? options.phrases : Phrases::kMaxPasses);
  }
  return {.old_words = WordsInOutputOrder(*contents_),
          .old_phrases = phrases,
          .rules = {.folds_twins = contents_->rules.folds_twins}};
}

}  // namespace w2v
