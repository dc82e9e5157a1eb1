#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace w2v {

// `wanted`, or for 0 the cores that this process may run on and its container's CPU quota can keep
// busy. Never more than those: extra threads would only take turns, and evict each other's rows.
int UsableThreads(int64_t wanted);

// The cores that the text of a cgroup's cpu.max amounts to, rounded up. Empty for no limit.
std::optional<int> CoresInQuota(std::string_view cpu_max);

// In bytes: the machine's, or its container's limit.
size_t UsableMemory();

}  // namespace w2v
