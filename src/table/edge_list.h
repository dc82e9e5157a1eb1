#pragma once

#include <optional>

#include <absl/status/status.h>

#include "base/documents.h"
#include "table/rows.h"

namespace w2v {

// A table with an edge on each line. Unlike a CSV file, it may have comments, and spaces between
// its cells. Unless `header` says, the first rows show whether it has one.
absl::Status ReadEdgeList(const Document& document, WantedColumns wanted,
                          std::optional<bool> header, const BlockSink& sink);

}  // namespace w2v
