#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "w2v/frame.h"

namespace w2v {

// Few enough that a batch of long documents fits in memory.
inline constexpr int kParquetBatchRows = 8192;

// Opens the regular file at `path` as a Frame does.
using ParquetOpener = std::function<absl::Status(
    const std::string& path, const ColumnFilter& filter, ArrowArrayStream* stream)>;

// The process's way to read Parquet. At first it is Arrow's library, or a refusal if the build did
// not find that. Python sets another, before anything is read.
ParquetOpener& Parquet();

}  // namespace w2v
