#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

// The headers of NumPy's .npy and of safetensors. Both hold the matrix as plain rows of floats.

namespace w2v {

struct ArrayFile {
  size_t rows = 0;
  size_t columns = 0;
  std::string_view values;
  std::string_view words;  // Between line breaks. Only safetensors has them.
};

bool IsNpy(std::string_view bytes);
absl::StatusOr<ArrayFile> ParseNpy(std::string_view bytes, const std::string& path);
std::string NpyHeader(size_t rows, size_t columns);

bool IsSafetensors(std::string_view bytes);
absl::StatusOr<ArrayFile> ParseSafetensors(std::string_view bytes, const std::string& path);
// The values follow it, and then the words.
std::string SafetensorsHeader(size_t rows, size_t columns, size_t word_bytes);

}  // namespace w2v
