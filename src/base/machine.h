#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace w2v {

// `wanted`, or for 0 the cores that this process may run on and its CPU quota can keep busy. Never
// more than those: extra threads would only take turns, and evict each other's rows.
int UsableThreads(int64_t wanted);

// In bytes: the machine's, or the limit of the process's cgroups.
size_t UsableMemory();

struct CgroupLimits {
  std::optional<uint64_t> cores;  // Rounded up.
  std::optional<uint64_t> bytes;
};

// The tightest of this process's cgroups and all their parents, of version 1 or 2. `root` is the
// folder that holds proc and sys.
CgroupLimits ReadCgroupLimits(const std::string& root = "/");

}  // namespace w2v
