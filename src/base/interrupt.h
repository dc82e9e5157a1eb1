#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>

// How Python's Ctrl-C reaches long loops. They call AllowInterrupt now and then, which does nothing
// unless their thread has an InterruptScope. oneTBB passes the exception on, and cancels the rest
// of a parallel loop.

namespace w2v {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("stopped") {}
};

class InterruptScope {
 public:
  // `requested` says whether to stop. An empty one holds off the scopes around this one.
  explicit InterruptScope(std::function<bool()> requested);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  // Asks this thread's scope at once.
  static bool Requested();

 private:
  friend void AllowInterrupt();

  std::function<bool()> requested_;
  InterruptScope* outer_;
  std::chrono::steady_clock::time_point asked_at_ = std::chrono::steady_clock::now();
};

// Throws Interrupted if the scope says so. It asks at most ten times a second.
void AllowInterrupt();

}  // namespace w2v
