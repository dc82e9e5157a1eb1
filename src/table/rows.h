#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

// What every reader of tables gives: blocks of rows, which threads can parse side by side.

namespace w2v {

struct Cell {
  enum Kind {
    kEmpty,    // Null, or nothing but spaces.
    kBare,     // From a CSV file, with no quotes. Only its spelling tells what it is.
    kText,     // Anything that a file marks as text.
    kInteger,  // Of any size, in decimal.
    kNumber,   // With a fraction or an exponent.
    kTime,     // The ticks since 1970, in decimal.
    kList,
  };

  Kind kind = kEmpty;
  std::string_view text = {};
  int64_t ticks_per_second = 1;
  std::span<const Cell> items = {};  // None of them is a list.
};

// Text, or else an empty cell.
inline Cell TextCell(std::string_view text) {
  return {text.find_first_not_of(" \t\r\n") == std::string_view::npos ? Cell::kEmpty : Cell::kText,
          text};
}

// A file or a data frame whose columns have been found.
struct TableInfo {
  std::string name;
  const char* counted_in = "line";  // Or "row", if it has no lines.
  // The column that was taken because none was asked for.
  std::string chosen_column = {};
  // Each wanted column that it has, as messages call it.
  std::vector<std::string> taken = {};

  // Such as "a.csv, line 5".
  std::string Place(uint64_t number) const;
  // Puts the place before the message.
  absl::Status At(uint64_t number, const absl::Status& error) const;
};

// Gets a cell for each column that was asked for, and the row's number for TableInfo::Place. The
// cells are valid only during the call.
using RowVisitor = std::function<absl::Status(std::span<const Cell> cells, uint64_t number)>;

struct RowBlock {
  // About how much of a table a block holds.
  static constexpr size_t kBytes = size_t{1} << 17;

  std::shared_ptr<const TableInfo> table;
  // Any thread may call it. An error, the visitor's too, names the row.
  std::function<absl::Status(const RowVisitor&)> for_each_row;
};

// Gets a table's blocks in order.
using BlockSink = std::function<absl::Status(RowBlock)>;

// A column that is asked for.
struct WantedColumn {
  std::string_view flag;  // Such as "-column", for messages.
  // A name, a dotted path, or a number from 1. Empty asks for the column of text.
  std::string name;
  // Unless it is 0, an empty name asks for the column that is named as the flag is, or else for
  // this one, from 1. A table may then lack a third.
  size_t usual_number = 0;
  bool keeps_empty_rows = false;  // Blank lines are still passed over.
};
using WantedColumns = std::span<const WantedColumn>;

}  // namespace w2v
