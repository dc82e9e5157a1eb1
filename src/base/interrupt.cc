#include "base/interrupt.h"

#include <utility>

namespace w2v {
namespace {

thread_local InterruptScope* innermost = nullptr;

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> requested)
    : requested_(std::move(requested)), outer_(std::exchange(innermost, this)) {}

InterruptScope::~InterruptScope() { innermost = outer_; }

bool InterruptScope::Requested() {
  return innermost != nullptr && innermost->requested_ && innermost->requested_();
}

void AllowInterrupt() {
  if (innermost == nullptr) return;
  // Asking takes Python's lock, which a busy thread holds for milliseconds.
  const auto now = std::chrono::steady_clock::now();
  if (now - innermost->asked_at_ < std::chrono::milliseconds(100)) return;
  innermost->asked_at_ = now;
  if (InterruptScope::Requested()) throw Interrupted();
}

}  // namespace w2v
