#include "model/model.h"

#include <unistd.h>

#include <oneapi/tbb/parallel_for.h>

#include "base/random.h"
#include "base/status.h"

namespace w2v {

absl::StatusOr<Model> Model::Create(size_t words, size_t size, uint64_t seed) {
  // Mapping too much would succeed, and the process would be killed later.
  const size_t needed = 2 * words * Matrix::StrideFor(size) * sizeof(float);
  const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed > installed) {
    return absl::ResourceExhaustedError(
        fmt::format("{} words at -size {} need {} MB, and this machine has {} MB; lower -size or "
                    "-max-vocab",
                    words, size, needed >> 20, installed >> 20));
  }
  W2V_ASSIGN_OR_RETURN(Matrix inputs, Matrix::Zeros(words, size));
  W2V_ASSIGN_OR_RETURN(Matrix outputs, Matrix::Zeros(words, size));
  const float scale = 2 / static_cast<float>(size);
  tbb::parallel_for(size_t{0}, words, [&](size_t row) {
    Random random(seed, Purpose::kInitialValues, row);
    for (float& value : inputs[row]) value = (random.Unit() - 0.5F) * scale;
    // A page that is first read and then written would be faulted in twice.
    outputs[row].front() = 0;
  });
  return Model(std::move(inputs), std::move(outputs));
}

}  // namespace w2v
