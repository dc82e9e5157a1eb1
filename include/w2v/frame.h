#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/status.h>

// From Arrow's C stream interface. Any library that offers one also defines this.
struct ArrowArrayStream;

namespace w2v {

// Given the names of a table's columns, returns those that are needed.
using ColumnFilter = std::function<std::vector<std::string>(std::span<const std::string> names)>;

// A table in memory, or a single column. It is called once, and fills in the stream, which we then
// release. It may save work by leaving out the columns that the filter does not return.
using Frame = std::function<absl::Status(const ColumnFilter& filter, ArrowArrayStream* stream)>;

}  // namespace w2v
