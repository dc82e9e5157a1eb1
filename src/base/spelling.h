#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace w2v {

// Finds what a mistyped name was meant to be.
class SpellingGuess {
 public:
  explicit SpellingGuess(std::string_view typed);

  // Of equally near names, the first wins.
  void Consider(std::string_view name);
  // Empty if no name was near.
  const std::string& best() const { return best_; }

 private:
  std::string typed_;
  size_t too_far_;  // In edits.
  std::string best_;
};

}  // namespace w2v
