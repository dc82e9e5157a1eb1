#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "formats/rows.h"

// The headers of NumPy's .npy and of safetensors.

namespace w2v {

struct ArrayFile {
  size_t rows = 0;
  size_t columns = 0;
  std::string_view values;
  // In bytes, from one number to the next.
  size_t row_step = 0;
  size_t column_step = 0;
  DecodeRow decode = nullptr;  // Null for plain rows of floats.
  std::optional<std::string_view> words =
      {};  // Each with a line feed. Only safetensors can have them.
  bool integer_keys = false;
};

bool IsNpy(std::string_view bytes);
absl::StatusOr<ArrayFile> ParseNpy(std::string_view bytes, const std::string& path);
std::string NpyHeader(size_t rows, size_t columns);

bool IsSafetensors(std::string_view bytes);
absl::StatusOr<ArrayFile> ParseSafetensors(std::string_view bytes, const std::string& path);
// The values follow it, and then the words.
std::string SafetensorsHeader(size_t rows, size_t columns, size_t word_bytes,
                              bool integer_keys = false);

}  // namespace w2v
