#pragma once

#include <string>

#include <absl/status/status.h>

#include "table/rows.h"
#include "w2v/frame.h"

namespace w2v {

// Reads what comes through Arrow's C stream. `name` is what messages call it.
absl::Status ReadFrame(const Frame& frame, const std::string& name, WantedColumns wanted,
                       const BlockSink& sink);

}  // namespace w2v
