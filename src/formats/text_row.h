#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <absl/status/status.h>

#include "formats/rows.h"

// One line of a vector file. Its last fields are the vector, and the rest is the word, which may be
// empty or hold spaces, tabs and CRs.

namespace w2v {

// Empty if the line has too few fields.
std::optional<Row> SplitRow(std::string_view line, size_t columns);

// How many fields at the line's end are numbers. Its first field is the word, unless that is a
// fraction after white space.
size_t NumbersAtEnd(std::string_view line);

absl::Status ParseNumbers(const Row& row, std::span<float> values, const std::string& path);
// `row.values` holds the whole line. This also sets `row.word`.
absl::Status ParseWordAndNumbers(Row& row, std::span<float> values, const std::string& path);

absl::Status WrongLength(const Row& row, size_t columns, const std::string& path);
// Moves the first field of `row.values` to `row.word`.
Row WithFirstFieldAsWord(Row row);

}  // namespace w2v
