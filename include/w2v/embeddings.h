#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/matrix.h"
#include "w2v/tokenize.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A model gives a word an input vector, and an output vector for being predicted. It may
// have vectors of documents too. If it has only those, kInput gives them.
enum class WhichVectors { kInput, kOutput, kSum, kDocuments };

// One vector for each word, in the vocabulary's order. That of a word which was never trained is
// zero. Threads may read it at once.
struct Embeddings {
  Vocabulary vocabulary;
  Matrix vectors;
  // The rows of character n-grams, which give unknown words vectors too. Null if there are none.
  struct Subwords;
  std::shared_ptr<const Subwords> subwords = {};
  KeyType key_type = KeyType::kText;
  // How the model's text was made into words. A vector file does not say.
  Tokenization tokenization = {};

  // The word's row. If no row has it as it is, the word is first tokenized as the model's text was,
  // so "New York" may find new_york. The two functions below do the same.
  std::optional<WordId> Find(std::string_view word) const;
  bool Has(std::string_view word) const;
  // kNotFound if there is none.
  absl::StatusOr<std::vector<float>> Vector(std::string_view word) const;
  // The same, in the same memory.
  Embeddings Share() const;
};

}  // namespace w2v
