#pragma once

#include <absl/status/statusor.h>

#include "corpus/contents.h"

namespace w2v {

// The words are the nodes, counted by how often an epoch's walks are expected to visit them.
absl::StatusOr<Corpus::Contents> ReadGraph(const Options& options, const Reading& reading);

}  // namespace w2v
