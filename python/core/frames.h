#pragma once

#include <string>

#include "bridge.h"
#include "w2v/frame.h"

namespace w2v::python {

// Takes the stream of what `open(filter)` returns. The caller must hold the GIL.
void OpenStream(const py::object& open, const ColumnFilter& filter, ArrowArrayStream* stream);

// A ParquetOpener that uses pyarrow.
absl::Status OpenParquet(const std::string& path, const ColumnFilter& filter,
                         ArrowArrayStream* stream);

}  // namespace w2v::python
