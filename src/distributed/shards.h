#pragma once

#include <absl/status/statusor.h>

#include "distributed/communicator.h"
#include "w2v/corpus.h"

namespace w2v {

// Every rank calls this. It gets its own shard of the text, and the vocabulary of the whole.
absl::StatusOr<Corpus> ReadShard(const Options& options, const Reading& reading,
                                 Communicator& ranks);

}  // namespace w2v
