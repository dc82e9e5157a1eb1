#include "base/machine.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include <oneapi/tbb/info.h>

#include "base/text.h"

namespace w2v {
namespace {

std::string CgroupSetting(const std::string& name) {
  std::string line;
  std::getline(std::ifstream("/sys/fs/cgroup/" + name), line);
  return line;
}

}  // namespace

std::optional<int> CoresInQuota(std::string_view cpu_max) {
  const auto fields = SplitFields(cpu_max);
  if (fields.size() != 2) return std::nullopt;
  const int64_t quota = ParseNumber<int64_t>(fields[0]).value_or(0);
  const int64_t period = ParseNumber<int64_t>(fields[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

int UsableThreads(int64_t wanted) {
  static const std::optional<int> kQuota = CoresInQuota(CgroupSetting("cpu.max"));
  const int allowed = tbb::info::default_concurrency();
  const int cores = std::min(allowed, kQuota.value_or(allowed));
  return wanted > 0 && wanted < cores ? static_cast<int>(wanted) : cores;
}

size_t UsableMemory() {
  const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(installed, ParseNumber<size_t>(CgroupSetting("memory.max")).value_or(installed));
}

}  // namespace w2v
