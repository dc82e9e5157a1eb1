#pragma once

#include <string>
#include <string_view>

namespace w2v::python {

// Spells the command's flags in a message as keywords: "-loss nce" becomes loss="nce". Quoted text
// stays as it is.
std::string InPythonsWords(std::string_view message);

// min_count for min-count.
std::string AsKeyword(std::string_view flag);

}  // namespace w2v::python
