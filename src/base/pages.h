#pragma once

#include <cstddef>
#include <memory>

namespace w2v {

// Zeroed memory for a table that is visited at random, and so would miss the TLB on small pages.
// Null, with `errno` set, if there is not enough.
std::shared_ptr<void> AllocatePages(size_t bytes);

}  // namespace w2v
