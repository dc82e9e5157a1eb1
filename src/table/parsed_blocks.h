#pragma once

#include <functional>
#include <span>
#include <utility>

#include <absl/status/statusor.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "base/batches.h"

namespace w2v {

// Threads parse blocks of rows, and the results reach a sink in order, on the caller's thread.
template <class Parsed>
class ParsedBlocks {
 public:
  using Parse = std::function<absl::StatusOr<Parsed>()>;

  explicit ParsedBlocks(std::function<absl::Status(Parsed)> sink)
      : batches_(
            [](std::span<Block> batch) {
              tbb::parallel_for_each(batch, [](Block& block) { block.parsed = block.parse(); });
              return absl::OkStatus();
            },
            [sink = std::move(sink)](std::span<Block> batch) {
              for (Block& block : batch) {
                W2V_RETURN_IF_ERROR(block.parsed.status());
                W2V_RETURN_IF_ERROR(sink(*std::move(block.parsed)));
              }
              return absl::OkStatus();
            }) {}

  absl::Status Add(Parse parse) { return batches_.Add({std::move(parse)}); }
  absl::Status Flush() { return batches_.Flush(); }

 private:
  struct Block {
    Parse parse;
    absl::StatusOr<Parsed> parsed = absl::UnknownError("");
  };

  Batches<Block> batches_;
};

}  // namespace w2v
