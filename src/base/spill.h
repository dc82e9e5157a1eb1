#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "base/file.h"

namespace w2v {

// Several streams of bytes, of which only the last part of each stays in memory. The rest go to a
// scratch file. Threads may use different streams at once.
class Spill {
 public:
  // A stream's part is written out when it has this many bytes.
  static constexpr size_t kPartBytes = size_t{1} << 16;

  Spill(File scratch, size_t streams) : scratch_(std::move(scratch)), streams_(streams) {}

  // The bytes of one call are never split between parts.
  absl::Status Append(size_t stream, std::string_view bytes);
  // Removes the stream's first part, and adds it to `bytes`. False if there is none left.
  absl::StatusOr<bool> TakePart(size_t stream, std::string& bytes);
  uint64_t Size(size_t stream) const { return streams_[stream].size; }

 private:
  struct Part {
    uint64_t offset;
    size_t size;
  };
  struct Stream {
    std::vector<Part> parts;
    size_t taken = 0;
    std::string last;
    uint64_t size = 0;
  };

  File scratch_;
  std::vector<Stream> streams_;
  uint64_t written_ = 0;  // Changed atomically.
};

}  // namespace w2v
