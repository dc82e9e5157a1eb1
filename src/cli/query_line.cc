#include "cli/query_line.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"
#include "base/unicode.h"

namespace w2v::cli {
namespace {

using Keys = std::vector<std::string>;

// Each way to join neighbouring words of a line into so many known keys.
// NOLINTNEXTLINE(misc-no-recursion): a query has few keys.
std::vector<Keys> Readings(std::span<const std::string_view> words, size_t keys,
                           const Embeddings& embeddings) {
  if (keys == 0) return words.empty() ? std::vector<Keys>(1) : std::vector<Keys>();
  std::vector<Keys> readings;
  for (size_t count = keys == 1 ? words.size() : 1; count > 0 && count <= words.size(); ++count) {
    const std::string key(words.front().begin(), words[count - 1].end());
    if (!embeddings.Find(key)) continue;
    for (Keys& rest : Readings(words.subspan(count), keys - 1, embeddings)) {
      rest.insert(rest.begin(), key);
      readings.push_back(std::move(rest));
    }
  }
  return readings;
}

}  // namespace

Keys KeysOfLine(std::string_view line, size_t length, const Embeddings& embeddings) {
  constexpr size_t kMostWordsJoined = 100;
  line = Trim(line, "\r");
  if (length == 1 && embeddings.vocabulary.Find(line)) return {std::string(line)};
  const std::vector<std::string_view> words = SplitAtSpaces(line);
  if (words.size() > length && words.size() <= kMostWordsJoined) {
    Keys cells;
    for (const std::string_view cell : SplitFields(line, "\t")) cells.emplace_back(Trim(cell, " "));
    if (cells.size() > 1 && cells.size() % length == 0 &&
        std::ranges::any_of(cells, [&](const std::string& cell) {
          return cell.contains(' ') && embeddings.Find(cell);
        }))
      return cells;
    if (const auto readings = Readings(words, length, embeddings); readings.size() == 1)
      return readings.front();
  }
  return {words.begin(), words.end()};
}

}  // namespace w2v::cli
