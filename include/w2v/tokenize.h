#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "w2v/options.h"
#include "w2v/phrases.h"

namespace w2v {

// Where an earlier release read text differently. A checkpoint's Reading sets these.
struct TextRules {
  // Tokenize::kWords gives one word for don’t and don't.
  bool folds_twins = true;
  // Skips all that checkpoint version 1 did: long runs with no space, and parts of some archives.
  // Every file is plain text.
  bool as_version_1 = false;
};

// How a model's text was made into words. Threads may share one.
struct Tokenization {
  Tokenize rule = Tokenize::kSpaces;
  TextRules rules = {};
  std::optional<Phrases> phrases = {};

  // The words that training would find, with the phrases joined within each line.
  std::vector<std::string> Split(std::string_view text) const;
};

}  // namespace w2v
