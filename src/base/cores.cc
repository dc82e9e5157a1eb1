#include "base/cores.h"

#include <algorithm>
#include <fstream>
#include <string>

#include <oneapi/tbb/info.h>

#include "base/text.h"

namespace w2v {

std::optional<int> CoresInQuota(std::string_view cpu_max) {
  const auto fields = SplitFields(cpu_max);
  if (fields.size() != 2) return std::nullopt;
  const int64_t quota = ParseNumber<int64_t>(fields[0]).value_or(0);
  const int64_t period = ParseNumber<int64_t>(fields[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

int UsableThreads(int64_t wanted) {
  std::string cpu_max;
  std::getline(std::ifstream("/sys/fs/cgroup/cpu.max"), cpu_max);
  const int allowed = tbb::info::default_concurrency();
  const int cores = std::min(allowed, CoresInQuota(cpu_max).value_or(allowed));
  return wanted > 0 && wanted < cores ? static_cast<int>(wanted) : cores;
}

}  // namespace w2v
