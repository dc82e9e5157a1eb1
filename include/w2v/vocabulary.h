#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace w2v {

// A word's row in the vocabulary and in the matrices.
using WordId = uint32_t;

// What the words stood for where they came from. Integers are spelled in decimal.
enum class KeyType {
  kText,
  kInteger,
  kRow,  // Integers too, from Corpus::FromIds: each is the number of its row.
};

struct WordCount {
  std::string word;
  uint64_t count = 0;  // 0 when unknown, as in a vector file.

  bool operator==(const WordCount&) const = default;
};

// An immutable list of words. Copies share their contents, and threads may share it.
class Vocabulary {
 public:
  explicit Vocabulary(std::vector<WordCount> entries);

  size_t size() const { return entries().size(); }
  std::span<const WordCount> entries() const;
  const std::string& word(WordId id) const { return entries()[id].word; }
  uint64_t total_count() const;
  bool has_repeats() const;

  // The first row that holds the word.
  std::optional<WordId> Find(std::string_view word) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace w2v
