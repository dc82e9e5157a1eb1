#pragma once

#include <cstddef>
#include <memory>

namespace w2v {

// Zeroed cache lines, on huge pages if there are many: tables visited at random would miss the TLB.
// Null, with `errno` set, if there is not enough.
std::shared_ptr<void> AllocatePages(size_t bytes);

}  // namespace w2v
