#include "base/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/chunking.h"
#include "base/linux.h"

namespace w2v {

std::shared_ptr<void> AllocatePages(size_t bytes) {
  constexpr size_t kLine = 64;
  if (bytes <= size_t{1} << 16) {
    bytes = DivideUp(std::max(bytes, kLine), kLine) * kLine;
    void* const lines = std::aligned_alloc(kLine, bytes);
    return {lines != nullptr ? std::memset(lines, 0, bytes) : nullptr, std::free};
  }
  // The kernel aligns a mapping to huge pages when its length is a multiple of theirs.
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool large = bytes >= kHugePage;
  if (large) bytes = DivideUp(bytes, kHugePage) * kHugePage;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  if (large) AdviseHugePages(pages, bytes);
  return {pages, [bytes](void* start) { munmap(start, bytes); }};
}

}  // namespace w2v
