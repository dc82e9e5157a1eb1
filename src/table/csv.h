#pragma once

#include <string>

#include <absl/status/status.h>

#include "base/documents.h"
#include "table/rows.h"

namespace w2v {

// Finds the separator and the header by the first rows. `usual_separator` wins a tie.
absl::Status ReadCsv(const Document& document, char usual_separator, WantedColumns wanted,
                     const BlockSink& sink);

// Each line is a row with one cell: the list of what lies between the separators.
absl::Status ReadSeparated(const Document& document, const std::string& separator,
                           bool keeps_blank_lines, const BlockSink& sink);

}  // namespace w2v
