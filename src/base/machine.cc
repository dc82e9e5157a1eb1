#include "base/machine.h"

#include <unistd.h>

#include <algorithm>

#include <oneapi/tbb/info.h>

#include "base/linux.h"

namespace w2v {
namespace {

const CgroupLimits& Limits() {
  static const CgroupLimits kLimits = ReadCgroupLimits();
  return kLimits;
}

}  // namespace

int UsableThreads(int64_t wanted) {
  const uint64_t allowed = tbb::info::default_concurrency();
  const auto cores = static_cast<int>(std::min(allowed, Limits().cores.value_or(allowed)));
  return wanted > 0 && wanted < cores ? static_cast<int>(wanted) : cores;
}

size_t UsableMemory() {
  const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(installed, Limits().bytes.value_or(installed));
}

}  // namespace w2v
