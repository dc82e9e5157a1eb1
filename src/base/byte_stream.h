#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <absl/status/statusor.h>

#include "base/interrupt.h"
#include "base/status.h"

namespace w2v {

// Bytes that come in blocks. Only the last block is ever shorter than a file's signature.
class ByteStream {
 public:
  static constexpr size_t kBlockBytes = size_t{1} << 16;

  // Fills the buffer unless the stream ends first, and returns the number of bytes.
  using Fill = std::function<absl::StatusOr<size_t>(std::span<char>)>;

  explicit ByteStream(Fill fill) : fill_(std::move(fill)) {}
  explicit ByteStream(std::string_view whole) : unread_(whole) {}

  // The next block, which is empty at the end. It is valid until the one after it is asked for.
  absl::StatusOr<std::string_view> Peek() {
    if (unread_.empty() && fill_) {
      if (!buffer_) buffer_ = std::make_unique_for_overwrite<char[]>(kBlockBytes);
      W2V_ASSIGN_OR_RETURN(const size_t size, fill_({buffer_.get(), kBlockBytes}));
      if (size < kBlockBytes) fill_ = nullptr;
      unread_ = {buffer_.get(), size};
    }
    return unread_.substr(0, kBlockBytes);
  }

  // The same, and moves past it.
  absl::StatusOr<std::string_view> Next() {
    W2V_ASSIGN_OR_RETURN(const std::string_view block, Peek());
    unread_.remove_prefix(block.size());
    return block;
  }

  template <class Visit>
  absl::Status ForEachBlock(const Visit& visit) {
    while (true) {
      W2V_ASSIGN_OR_RETURN(const std::string_view block, Next());
      if (block.empty()) return absl::OkStatus();
      W2V_RETURN_IF_ERROR(visit(block));
      AllowInterrupt();
    }
  }

 private:
  Fill fill_;
  std::unique_ptr<char[]> buffer_;
  std::string_view unread_;
};

}  // namespace w2v
