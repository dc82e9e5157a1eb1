#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <absl/status/status.h>

#include "train/coordinator.h"
#include "train/worker.h"

namespace w2v {

// Runs `work`, which trains the coordinator's leg, on other threads. The calling one supervises, so
// that the callback runs where its author expects.
absl::Status RunLeg(Coordinator& coordinator, int threads, const std::function<void()>& work,
                    const ProgressCallback& on_progress);

// Each worker claims chunks at its own pace.
void WorkFreely(Coordinator& coordinator, size_t workers,
                const std::function<std::unique_ptr<Worker>()>& make_worker);

}  // namespace w2v
