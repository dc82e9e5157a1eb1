#include "w2v/vocabulary.h"

#include <absl/container/flat_hash_map.h>

namespace w2v {

struct Vocabulary::Contents {
  std::vector<WordCount> entries;
  absl::flat_hash_map<std::string_view, WordId> ids;  // Its keys point into `entries`.
  uint64_t total_count = 0;
};

Vocabulary::Vocabulary(std::vector<WordCount> entries) {
  auto contents = std::make_shared<Contents>();
  contents->entries = std::move(entries);
  contents->ids.reserve(contents->entries.size());
  WordId id = 0;
  for (const auto& [word, count] : contents->entries) {
    contents->ids.try_emplace(word, id++);
    contents->total_count += count;
  }
  contents_ = std::move(contents);
}

std::span<const WordCount> Vocabulary::entries() const { return contents_->entries; }

uint64_t Vocabulary::total_count() const { return contents_->total_count; }

bool Vocabulary::has_repeats() const { return contents_->ids.size() < size(); }

std::optional<WordId> Vocabulary::Find(std::string_view word) const {
  const auto found = contents_->ids.find(word);
  if (found == contents_->ids.end()) return std::nullopt;
  return found->second;
}

}  // namespace w2v
