#pragma once

#include <string>
#include <string_view>

#include "options/table.h"

namespace w2v::python {

// Spells the command's flags in a message as keywords: "-loss nce" becomes loss="nce". Quoted text
// stays as it is.
std::string InPythonsWords(std::string_view message);

// The message for a name that is not among the `flags` of `command`.
std::string UnknownKeyword(std::string_view name, const OptionTable& flags,
                           std::string_view command);

}  // namespace w2v::python
