#include "model/model.h"

#include <algorithm>
#include <cmath>

#include <oneapi/tbb/parallel_for.h>

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/random.h"
#include "base/status.h"

namespace w2v {
namespace {

// A standard normal number, redrawn if it is over 2.
float TruncatedNormal(Random& random) {
  while (true) {
    const float candidate = 4 * random.Unit() - 2;
    if (random.Unit() < std::exp(-candidate * candidate / 2)) return candidate;
  }
}

void Initialize(std::span<float> vector, Side side, InitialValues initial, Random random) {
  const auto size = static_cast<float>(vector.size());
  if (side == Side::kInput) {
    const float bound = initial == InitialValues::kSmall ? 1 / size : 1;
    for (float& value : vector) value = (2 * random.Unit() - 1) * bound;
  } else if (initial == InitialValues::kTutorial) {
    for (float& value : vector) value = TruncatedNormal(random) / std::sqrt(size);
  } else {
    vector.front() = 0;  // A page that is first read and then written would be faulted in twice.
  }
}

}  // namespace

absl::StatusOr<Model> Model::Create(const Shape& shape, const RowLayout& layout,
                                    InitialValues initial, uint64_t seed) {
  // Mapping too much would succeed, and the process would be killed later.
  const size_t needed =
      (shape.inputs + shape.outputs + shape.nodes + shape.ngrams) * layout.floats() * sizeof(float);
  if (const size_t usable = UsableMemory(); needed > usable) {
    return absl::ResourceExhaustedError(
        Format("{} words at -size {} need {} MB, and there are {} MB; lower -size or "
               "-max-vocab",
               shape.inputs, layout.size, needed >> 20, usable >> 20));
  }

  uint64_t stream = 0;
  const auto make = [&](size_t rows, Side side) -> absl::StatusOr<Matrix> {
    W2V_ASSIGN_OR_RETURN(Matrix matrix, Matrix::Zeros(rows, layout.floats()));
    tbb::parallel_for(size_t{0}, rows, [&](size_t index) {
      if (index % 4096 == 0) AllowInterrupt();
      const std::span<float> row = matrix[index];
      Initialize(row.first(layout.size), side, initial,
                 Random(seed, Purpose::kInitialValues, index, stream));
      if (layout.ConstantColumn(side) < layout.width()) row[layout.ConstantColumn(side)] = 1;
      std::ranges::fill(row.last(layout.state_floats()), InitialState(layout.optimizer));
    });
    ++stream;
    return matrix;
  };
  W2V_ASSIGN_OR_RETURN(Matrix inputs, make(shape.inputs, Side::kInput));
  W2V_ASSIGN_OR_RETURN(Matrix outputs, make(shape.outputs, Side::kOutput));
  W2V_ASSIGN_OR_RETURN(Matrix nodes, make(shape.nodes, Side::kOutput));
  W2V_ASSIGN_OR_RETURN(Matrix ngrams, make(shape.ngrams, Side::kInput));
  return Model{layout, std::move(inputs), std::move(outputs), std::move(nodes), std::move(ngrams)};
}

}  // namespace w2v
