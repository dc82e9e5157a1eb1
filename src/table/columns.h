#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "table/rows.h"

// Finding the columns that are asked for among those that a table has.

namespace w2v {

struct Column {
  std::string name;         // With dots, if it is inside another. Empty if it has none.
  bool holds_text = false;  // Or lists. Numbers, dates and truth values are not text.
};

// The column of this name. Failing that, the first whose name differs only in case.
std::optional<size_t> FindNamed(std::string_view name, std::span<const Column> columns);

// The name that is looked for first.
std::string_view NameToFind(const WantedColumn& wanted);

// By its name or its number.
std::optional<size_t> FindWanted(const WantedColumn& wanted, std::span<const Column> columns);

// The place of each wanted column. An error lists the table's columns, and ends with `advice`.
// It sets the table's `chosen_column` and `taken`.
absl::StatusOr<std::vector<size_t>> ChooseColumns(WantedColumns wanted,
                                                  std::span<const Column> columns, TableInfo& table,
                                                  std::string_view advice = "");

// Those of a table's outer columns that hold the wanted ones. All, if the names do not tell.
std::vector<std::string> NeededColumns(WantedColumns wanted, std::span<const std::string> names);

// Whether a cell of a CSV file has anything but a number, a date or a truth value.
bool LooksLikeText(std::string_view cell);

// Whether a cell spells a missing value, as R's NA and a database's NULL do.
bool SpellsNull(std::string_view cell);

}  // namespace w2v
