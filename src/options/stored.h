#pragma once

#include <absl/status/status.h>

#include "options/table.h"
#include "w2v/options.h"

// Options as a checkpoint keeps them.

namespace w2v {

// All that have values, with paths made absolute. An option that names a pipe is left out.
Settings StoredSettings(const OptionTable& table);
Settings StoredOptions(Options options);

// The values that the Recipe gives to empty options. Storing them keeps a resumed run the same in a
// release with other defaults. `sample` is the one that the run uses.
Settings DefaultsUsed(Options options, double sample);

// Names the first option that a resumed run cannot change.
absl::Status CheckSameRun(Options stored, Options wanted);

}  // namespace w2v
