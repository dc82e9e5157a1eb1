#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <absl/status/statusor.h>

#include "model/row_layout.h"
#include "w2v/matrix.h"
#include "w2v/options.h"

namespace w2v {

// The matrices that training fits. All workers write their rows at once, with no lock (Hogwild):
// these are the program's only deliberate races. A collision can lose one small step, which
// gradient descent takes as noise; floats are written whole, so none is ever torn.
struct Model {
  struct Shape {
    size_t inputs = 0;
    size_t outputs = 0;
    size_t nodes = 0;
    size_t ngrams = 0;

    bool operator==(const Shape&) const = default;
  };

  // Biases start at zero. Random values are keyed on the seed and the row.
  static absl::StatusOr<Model> Create(const Shape& shape, const RowLayout& layout,
                                      InitialValues initial, uint64_t seed);

  Shape shape() const { return {inputs.rows(), outputs.rows(), nodes.rows(), ngrams.rows()}; }
  static constexpr size_t kMatrices = 4;
  std::array<Matrix*, kMatrices> matrices() { return {&inputs, &outputs, &nodes, &ngrams}; }

  RowLayout layout;
  Matrix inputs;
  Matrix outputs;
  Matrix nodes;  // Of the Huffman tree.
  Matrix ngrams;
};

}  // namespace w2v
