#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "table/columns.h"
#include "table/rows.h"

namespace w2v {

// Parses one line of JSON at a time, with simdjson. Use it from one thread.
class JsonRow {
 public:
  JsonRow();
  ~JsonRow();

  // `line` is a part of `block`. What a call returns is valid until the next.

  // The cell at each dotted path, which is empty if the row lacks it.
  absl::StatusOr<std::span<const Cell>> Cells(std::string_view line, std::string_view block,
                                              std::span<const std::string> paths);
  // The path of every value that is not an object.
  absl::StatusOr<std::vector<Column>> Columns(std::string_view line, std::string_view block);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace w2v
