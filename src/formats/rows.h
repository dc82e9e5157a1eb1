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

struct Rows {
  std::vector<Row> rows;
  size_t columns = 0;
  bool text = false;
};

// word2vec's text or binary, or text with no header. Stops at `limit` rows.
absl::StatusOr<Rows> FindRows(std::string_view bytes, size_t limit, const std::string& path);
// Lines of numbers with no words.
Rows FindBareRows(std::string_view bytes, size_t limit);

absl::StatusOr<Matrix> ReadValues(const Rows& rows, const std::string& path);
Vocabulary ReadWords(std::span<const Row> rows);

}  // namespace w2v
