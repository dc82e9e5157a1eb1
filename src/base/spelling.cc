#include "base/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/unicode.h"

namespace w2v {
namespace {

constexpr size_t kLongestGuessed = 100;

// Insertions, deletions, replacements and swaps of neighbours each count one.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

SpellingGuess::SpellingGuess(std::string_view typed)
    : typed_(FoldCase(typed)),
      too_far_(typed.size() > kLongestGuessed ? 0 : 2 + typed.size() / 4) {}

void SpellingGuess::Consider(std::string_view name) {
  if (std::max(name.size(), typed_.size()) - std::min(name.size(), typed_.size()) >= too_far_)
    return;
  const size_t distance = EditDistance(typed_, FoldCase(name));
  if (distance >= too_far_) return;
  if (distance + 1 < too_far_) best_.clear();
  too_far_ = distance + 1;
  if (best_.size() < 3) best_.emplace_back(name);
}

}  // namespace w2v
