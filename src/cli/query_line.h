#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "w2v/embeddings.h"

namespace w2v::cli {

// The keys on a line of queries that have `length` keys each. Keys may hold spaces: tabs part
// those, and so do spaces where they can give one query of known keys in just one way.
std::vector<std::string> KeysOfLine(std::string_view line, size_t length,
                                    const Embeddings& embeddings);

}  // namespace w2v::cli
