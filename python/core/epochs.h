#pragma once

#include <span>
#include <vector>

#include "bridge.h"
#include "w2v/train.h"

// What Python learns of a run's epochs.

namespace w2v::python {

// Returns whether the callback asked to stop. The caller must hold the GIL.
bool CallOnEpoch(const py::object& on_epoch, const Progress& progress, const Checkpoint& state);

// A model keeps each epoch's loss in its notes.
void NoteLosses(std::span<const double> losses, Checkpoint& state);
std::vector<double> LossesOf(Checkpoint state);

}  // namespace w2v::python
