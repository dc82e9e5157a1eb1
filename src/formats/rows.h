#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/embeddings.h"

namespace w2v {

// A row's place in a vector file. Finding all of these first means that a header which promises too
// much is refused before any matrix is allocated.
struct Row {
  std::string_view word;
  std::string_view values;
  size_t line = 0;
};

// Reads a row's binary numbers, which are `step` bytes apart.
using DecodeRow = void (*)(const char* bytes, size_t step, std::span<float> values);

struct Rows {
  enum Kind {
    kBinary,
    kNumbers,         // Lines of text.
    kWordAndNumbers,  // The same, but each row's word is still part of its `values`.
  };

  std::vector<Row> rows;
  size_t columns = 0;
  Kind kind = kBinary;
  DecodeRow decode = nullptr;  // Null if the numbers are floats as we hold them.
  size_t step = 0;
};

// Whether the first line has the numbers of rows and columns.
bool HasHeader(std::string_view bytes);
// Whether the first line is a number, or starts with two that a tab parts.
bool StartsWithNumberCell(std::string_view bytes);

// word2vec's text or binary, or text with no header. Stops at `limit` rows.
absl::StatusOr<Rows> FindRows(std::string_view bytes, size_t limit, const std::string& path);
// Lines of numbers with no words.
Rows FindBareRows(std::string_view bytes);

absl::StatusOr<Embeddings> ReadRows(Rows rows, const std::string& path);
Vocabulary ReadWords(std::span<const Row> rows);

}  // namespace w2v
