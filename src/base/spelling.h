#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace w2v {

// Finds what a mistyped name was meant to be.
class SpellingGuess {
 public:
  explicit SpellingGuess(std::string_view typed);

  void Consider(std::string_view name);
  // Up to three names of those that are nearest, in the order in which they came.
  const std::vector<std::string>& best() const { return best_; }

 private:
  std::string typed_;
  size_t too_far_;  // In edits.
  std::vector<std::string> best_;
};

}  // namespace w2v
