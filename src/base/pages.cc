#include "base/pages.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/chunking.h"

namespace w2v {

std::shared_ptr<void> AllocatePages(size_t bytes) {
  // The kernel aligns a mapping to huge pages when its length is a multiple of theirs.
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool large = bytes >= kHugePage;
  bytes = large ? DivideUp(bytes, kHugePage) * kHugePage : std::max<size_t>(1, bytes);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  if (large) madvise(pages, bytes, MADV_HUGEPAGE);  // Advice may be refused.
  return {pages, [bytes](void* start) { munmap(start, bytes); }};
}

}  // namespace w2v
