#include "corpus/document_lines.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "base/stable_hash.h"

namespace w2v {

DocumentLines::DocumentLines(std::vector<WordCount> keys, KeyType key_type,
                             std::span<const uint64_t> line_ends, const RowsOfLine& rows_of)
    : key_type_(key_type) {
  for (size_t line = 0; line < line_ends.size(); ++line) {
    const uint64_t tokens = line_ends[line] - starts_.back();
    if (tokens == 0) continue;
    for (const WordId row : rows_of(line)) keys[rows_.emplace_back(row)].count += tokens;
    starts_.push_back(line_ends[line]);
    first_rows_.push_back(rows_.size());
  }
  keys_ = Vocabulary(std::move(keys));
}

DocumentLines DocumentLines::Keyed(std::span<const std::string> keys, KeyType key_type,
                                   std::span<const uint64_t> line_ends) {
  absl::flat_hash_map<std::string_view, WordId> row_of_key;
  std::vector<WordCount> distinct;
  std::vector<WordId> rows;
  for (const std::string& key : keys) {
    const auto [found, is_new] = row_of_key.try_emplace(key, distinct.size());
    if (is_new) distinct.push_back({key});
    rows.push_back(found->second);
  }
  return {std::move(distinct), key_type, line_ends,
          [&](size_t line) { return std::span(&rows[line], 1); }};
}

DocumentLines DocumentLines::Numbered(std::span<const uint64_t> line_ends) {
  WordId row = 0;
  return {NumberedKeys(line_ends.size()), KeyType::kRow, line_ends,
          [&](size_t line) { return std::span(&(row = line), 1); }};
}

uint64_t DocumentLines::hash() const {
  StableHash hash;
  hash.Add(std::as_bytes(std::span(rows_)));
  for (const WordCount& key : keys_.entries())
    hash.Add(std::as_bytes(std::span(key.word.c_str(), key.word.size() + 1)));
  return hash.value();
}

size_t DocumentLines::LinesBefore(uint64_t place) const {
  return std::ranges::lower_bound(starts_, place) - starts_.begin();
}

std::vector<WordCount> NumberedKeys(size_t count) {
  std::vector<WordCount> keys(count);
  for (size_t row = 0; row < count; ++row) keys[row].word = std::to_string(row);
  return keys;
}

}  // namespace w2v
