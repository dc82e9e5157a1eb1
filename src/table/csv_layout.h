#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "table/columns.h"
#include "table/delimited.h"
#include "table/rows.h"

namespace w2v {

// How a CSV file is laid out, as its first rows show.
struct CsvLayout {
  Dialect dialect;
  std::vector<Column> columns;           // Empty if the file has only blank lines.
  std::vector<bool> printed_lists = {};  // For each column: whether its cells are like ['a', 'b'].
  bool has_header = false;
  size_t data_offset = 0;  // Past any title and header.
};

// `head` is the start of the file, and `whole` says whether it is all of it.
CsvLayout FindLayout(std::string_view head, bool whole, Dialect usual, WantedColumns wanted);

}  // namespace w2v
