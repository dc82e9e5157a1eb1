#pragma once

#include <absl/status/status.h>

#include "base/documents.h"
#include "table/rows.h"

namespace w2v {

// Each line is an object. A line that is a list or a string is a row with one unnamed column.
absl::Status ReadJsonLines(const Document& document, WantedColumns wanted, const BlockSink& sink);

}  // namespace w2v
