#pragma once

#include <cstddef>
#include <cstdint>

#include <absl/status/statusor.h>

#include "w2v/matrix.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The two matrices that training fits. All workers write their rows at once, with no lock
// (Hogwild): these are the program's only deliberate races. A collision can lose one small step,
// which gradient descent takes as noise; floats are written whole, so none is ever torn.
class Model {
 public:
  // Inputs are uniform on [-1, 1) / size, keyed on the seed and the row; outputs are zero.
  static absl::StatusOr<Model> Create(size_t words, size_t size, uint64_t seed);

  size_t size() const { return inputs_.columns(); }

  float* InputRow(WordId word) { return inputs_[word].data(); }
  float* OutputRow(WordId word) { return outputs_[word].data(); }

  // The word vectors.
  Matrix TakeInputs() && { return std::move(inputs_); }

 private:
  Model(Matrix inputs, Matrix outputs) : inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}

  Matrix inputs_;
  Matrix outputs_;
};

}  // namespace w2v
