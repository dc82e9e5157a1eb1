#pragma once

#include <cstddef>
#include <cstdint>

namespace w2v {

// `wanted`, or for 0 the cores that this process may run on and its CPU quota can keep busy. Never
// more than those: extra threads would only take turns, and evict each other's rows.
int UsableThreads(int64_t wanted);

// In bytes: the machine's, or the limit of the process's cgroups.
size_t UsableMemory();

}  // namespace w2v
