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

absl::StatusOr<Model> Model::Create(std::vector<TableShape> shapes, const RowLayout& layout,
                                    InitialValues initial, uint64_t seed) {
  // Mapping too much would succeed, and the process would be killed later.
  size_t needed = 0;
  for (const TableShape& shape : shapes) needed += shape.rows * layout.floats() * sizeof(float);
  if (const size_t usable = UsableMemory(); needed > usable) {
    return absl::ResourceExhaustedError(
        Format("{} words at -size {} need {} MB, and there are {} MB; lower -size or -max-vocab",
               shapes.front().rows, layout.size, needed >> 20, usable >> 20));
  }

  Model model{layout, {}};
  for (auto& [kind, rows, keys] : shapes) {
    W2V_ASSIGN_OR_RETURN(Matrix matrix, Matrix::Zeros(rows, layout.floats()));
    const size_t constant = layout.ConstantColumn(kind.side);
    tbb::parallel_for(size_t{0}, rows, [&](size_t index) {
      if (index % 4096 == 0) AllowInterrupt();
      const std::span<float> row = matrix[index];
      Initialize(row.first(layout.size), kind.side, initial,
                 Random(seed, Purpose::kInitialValues, index, kind.stream));
      if (constant < layout.width()) row[constant] = 1;
      std::ranges::fill(row.last(layout.state_floats()), InitialState(layout.optimizer));
    });
    model.tables.push_back({std::string(kind.name), kind.side, std::move(keys), std::move(matrix)});
  }
  return model;
}

size_t Model::IndexOf(std::string_view name) const {
  return std::ranges::find(tables, name, &Table::name) - tables.begin();
}

}  // namespace w2v
