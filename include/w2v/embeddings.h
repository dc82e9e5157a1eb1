#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/matrix.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A model gives a word an input vector, and an output vector for being predicted.
enum class WhichVectors { kInput, kOutput, kSum };

// One vector for each word, in the vocabulary's order. Threads may read it at once.
struct Embeddings {
  Vocabulary vocabulary;
  Matrix vectors;
  // The rows of character n-grams, which give unknown words vectors too. Null if there are none.
  struct Subwords;
  std::shared_ptr<const Subwords> subwords = {};

  bool Has(std::string_view word) const;
  // kNotFound if there is none.
  absl::StatusOr<std::vector<float>> Vector(std::string_view word) const;
  // The same, in the same memory.
  Embeddings Share() const;
};

}  // namespace w2v
