#include "model/state.h"

#include "corpus/guess_phrases.h"
#include "corpus/source.h"

namespace w2v {

Vocabulary RunState::WordsInOutputOrder() const {
  if (output_order.empty()) return vocabulary;
  std::vector<WordCount> words;
  words.reserve(output_order.size());
  for (const WordId word : output_order) words.push_back(vocabulary.entries()[word]);
  return Vocabulary(std::move(words));
}

std::shared_ptr<const Embeddings::Subwords> RunState::Subwords() const {
  if (!config.recipe.ngrams) return nullptr;
  const Table& ngrams = model.table(kNgrams);
  return std::make_shared<Embeddings::Subwords>(
      NgramIndex(*config.recipe.ngrams, std::get<Buckets>(ngrams.keys)),
      ngrams.rows.Share(ngrams.rows.rows(), model.layout.size));
}

std::optional<Phrases> RunState::PhrasesToJoin() const {
  const Options& options = config.options;
  if (phrases || !JoinsPhrases(options, {})) return phrases;
  return GuessPhrases(vocabulary,
                      options.read_phrases.empty() ? options.phrases : Phrases::kMaxPasses);
}

void RunState::FreezeWords(size_t count) {
  if (count == 0) return;
  std::vector<bool>& words = model.table(kInputs).frozen;
  words.resize(vocabulary.size());
  for (size_t place = 0; place < count; ++place) words[WordAt(place)] = true;

  const auto subwords = Subwords();
  if (!subwords) return;
  std::vector<bool>& ngrams = model.table(kNgrams).frozen;
  ngrams.resize(subwords->rows.rows());
  for (size_t place = 0; place < count; ++place) {
    std::vector<uint32_t> rows;
    subwords->index.AddRows(vocabulary.word(WordAt(place)), rows);
    for (const uint32_t row : rows) ngrams[row] = true;
  }
}

RowLayout LayoutFor(const Config& config) {
  return {static_cast<size_t>(config.options.size), config.options.bias ? config.loss().biases : 0,
          config.recipe.optimizer};
}

}  // namespace w2v
