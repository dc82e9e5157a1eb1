#pragma once

#include <span>
#include <string>
#include <string_view>

#include <absl/status/status.h>

#include "corpus/encoded_text.h"

namespace w2v {

// One of two texts that should have the same lines. Every word of it has a token.
struct AlignedText {
  std::string name;
  std::string_view text;
  std::span<const Token> tokens;
};

// Names the first line on which the two have different numbers of tokens.
absl::Status CheckAligned(const AlignedText& words, const AlignedText& labels);

}  // namespace w2v
