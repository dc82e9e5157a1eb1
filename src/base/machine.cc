#include "base/machine.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <oneapi/tbb/info.h>

#include "base/chunking.h"
#include "base/text.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

// A field of a file's first line. It is 0 where there is no limit: for "max", -1, or no such file.
uint64_t NumberIn(const fs::path& file, size_t field = 0) {
  std::string line;
  std::getline(std::ifstream(file), line);
  const auto fields = SplitFields(line);
  return field < fields.size() ? ParseNumber<uint64_t>(fields[field]).value_or(0) : 0;
}

void Tighten(std::optional<uint64_t>& limit, uint64_t amount, uint64_t unit = 1) {
  if (amount > 0 && unit > 0) limit = std::min(limit.value_or(UINT64_MAX), DivideUp(amount, unit));
}

void AddLimitsOf(const fs::path& group, CgroupLimits& limits) {
  Tighten(limits.bytes, NumberIn(group / "memory.max"));
  Tighten(limits.cores, NumberIn(group / "cpu.max"), NumberIn(group / "cpu.max", 1));
  // The same in version 1.
  Tighten(limits.bytes, NumberIn(group / "memory.limit_in_bytes"));
  Tighten(limits.cores, NumberIn(group / "cpu.cfs_quota_us"),
          NumberIn(group / "cpu.cfs_period_us"));
}

const CgroupLimits& Limits() {
  static const CgroupLimits kLimits = ReadCgroupLimits();
  return kLimits;
}

}  // namespace

CgroupLimits ReadCgroupLimits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(fs::path(root) / "proc/self/cgroup");
  // Each line is number:controllers:path. Version 2 has no controllers there.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && !controllers.contains("cpu") && !controllers.contains("memory"))
      continue;
    // A container may see its own group at the top, and none of the path.
    fs::path group = fs::path(root) / "sys/fs/cgroup" / controllers;
    AddLimitsOf(group, limits);
    for (const fs::path& part : fs::path(path).relative_path()) AddLimitsOf(group /= part, limits);
  }
  return limits;
}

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
