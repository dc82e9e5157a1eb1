#include "base/spill.h"

#include <atomic>

#include "base/status.h"

namespace w2v {

absl::Status Spill::Append(size_t stream, std::string_view bytes) {
  Stream& to = streams_[stream];
  to.size += bytes.size();
  if (!to.last.empty() && to.last.size() + bytes.size() > kPartBytes) {
    const uint64_t offset = std::atomic_ref(written_).fetch_add(to.last.size());
    to.parts.push_back({offset, to.last.size()});
    W2V_RETURN_IF_ERROR(scratch_.WriteAt(offset, std::as_bytes(std::span(to.last))));
    to.last.clear();
  }
  to.last += bytes;
  return absl::OkStatus();
}

absl::StatusOr<bool> Spill::TakePart(size_t stream, std::string& bytes) {
  Stream& from = streams_[stream];
  if (from.taken == from.parts.size()) {
    const std::string last = std::exchange(from.last, {});
    bytes += last;
    return !last.empty();
  }
  const auto [offset, size] = from.parts[from.taken++];
  bytes.resize_and_overwrite(bytes.size() + size, [](char*, size_t length) { return length; });
  W2V_RETURN_IF_ERROR(scratch_.ReadAt(offset, std::as_writable_bytes(std::span(bytes).last(size))));
  return true;
}

}  // namespace w2v
