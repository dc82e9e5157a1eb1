#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <absl/status/status.h>

#include "train/coordinator.h"
#include "train/worker.h"

namespace w2v {

// Runs workers until the coordinator's leg ends. The calling thread supervises, so that the
// callback runs where its author expects.
absl::Status RunCrew(Coordinator& coordinator, size_t workers,
                     const std::function<std::unique_ptr<Worker>()>& make_worker,
                     const ProgressCallback& on_progress);

}  // namespace w2v
