#include "w2v/checkpoint.h"

#include <algorithm>
#include <ranges>

#include "base/status.h"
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
  options.tokenize = embeddings.tokenization.rule;
  options.size = static_cast<int64_t>(embeddings.vectors.columns());
  W2V_ASSIGN_OR_RETURN(const Config config, Config::Resolve(options));
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create({{kInputs, rows.size()}}, LayoutFor(config)));
  for (const auto [word, row] : std::views::enumerate(rows)) {
    std::ranges::copy(embeddings.vectors[row], model[kInputs][word].begin());
  }
  return Checkpoint({.config = config,
                     .vocabulary = Vocabulary(std::move(words)),
                     .rules = embeddings.tokenization.rules,
                     .phrases = embeddings.tokenization.phrases,
                     .key_type = std::min(embeddings.key_type, KeyType::kInteger),
                     .cursor = {.fraction = 1},
                     .model = std::move(model)});
}

const Vocabulary& Checkpoint::vocabulary() const { return state_->vocabulary; }

bool Checkpoint::finished() const { return fraction() == 1; }

double Checkpoint::fraction() const { return state_->cursor.fraction; }

Settings& Checkpoint::notes() { return state_->notes; }

bool Checkpoint::has_word_vectors() const { return state_->config.recipe.trains_words; }

bool Checkpoint::has_documents() const { return state_->config.options.documents.has_value(); }

bool Checkpoint::has_output_vectors() const {
  const Model& model = state_->model;
  return has_word_vectors() && model.Has(kOutputs) &&
         std::holds_alternative<RunWords>(model.table(kOutputs).keys);
}

absl::StatusOr<Embeddings> Checkpoint::Vectors(WhichVectors which) const {
  const Model& model = state_->model;
  if (which == WhichVectors::kDocuments || (which == WhichVectors::kInput && !has_word_vectors())) {
    if (!has_documents()) return Invalid("this model has no documents");
    const Table& documents = model.table(kDocuments);
    return Embeddings{std::get<Vocabulary>(documents.keys),
                      documents.rows.Share(documents.rows.rows(), model.layout.size), nullptr,
                      state_->document_key_type};
  }
  const size_t words = vocabulary().size();
  if (which != WhichVectors::kInput && !has_output_vectors()) {
    return Invalid("this model has no output vector for each word");
  }
  const Matrix& first = model[which == WhichVectors::kOutput ? kOutputs : kInputs];
  const auto subwords = which == WhichVectors::kOutput ? nullptr : state_->Subwords();
  const Tokenization tokenization{state_->config.options.tokenize, state_->rules,
                                  state_->PhrasesToJoin()};
  if (which == WhichVectors::kInput && state_->output_order.empty() && !subwords) {
    return Embeddings{state_->vocabulary, first.Share(words, model.layout.size), nullptr,
                      state_->key_type, tokenization};
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(words, model.layout.size));
  for (size_t row = 0; row < words; ++row) {
    const WordId word = state_->WordAt(row);
    const std::span<float> vector = vectors[row];
    // A word that was never trained may still have been drawn as noise.
    if (!subwords && IsZero(model[kInputs][word].first(vector.size()))) continue;
    std::copy_n(first[word].begin(), vector.size(), vector.begin());
    if (subwords) subwords->Compose(vocabulary().word(word), first[word], vector);
    if (which != WhichVectors::kSum) continue;
    std::ranges::transform(vector, model[kOutputs][word], vector.begin(), std::plus<>());
  }
  return Embeddings{state_->WordsInOutputOrder(), std::move(vectors), subwords, state_->key_type,
                    tokenization};
}

Options Checkpoint::OptionsToResume() const { return state_->config.OptionsToResume(); }

Options Checkpoint::OptionsToContinue() const { return state_->config.OptionsToContinue(); }

Reading Checkpoint::ReadingToResume() const {
  return {.fixed_words = state_->vocabulary,
          .phrases = state_->phrases,
          .rules = state_->rules,
          .key_type = state_->key_type};
}

Reading Checkpoint::ReadingToContinue() const {
  return {.old_words = state_->WordsInOutputOrder(),
          .old_phrases = state_->PhrasesToJoin(),
          .rules = {.folds_twins = state_->rules.folds_twins},
          .key_type = state_->key_type};
}

}  // namespace w2v
