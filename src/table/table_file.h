#pragma once

#include <optional>

#include <absl/status/statusor.h>

#include "base/documents.h"
#include "table/rows.h"
#include "w2v/options.h"

namespace w2v {

// By the name's extension, under that of any compression, or else by the first bytes.
absl::StatusOr<InputFormat> FormatOf(const Document& document);

// The format must not be kText. A Parquet file that is packed or piped is copied to `temp_dir`.
absl::Status ReadTable(const Document& document, InputFormat format, WantedColumns wanted,
                       const std::string& temp_dir, const BlockSink& sink);

}  // namespace w2v
