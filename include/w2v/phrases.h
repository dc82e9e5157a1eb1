#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/options.h"
#include "w2v/output_file.h"

namespace w2v {

// Two neighbours that become the word first_second.
struct Phrase {
  std::string first;
  std::string second;
  size_t pass = 1;
  double score = 0;

  bool operator==(const Phrase&) const = default;
};

// An immutable table of phrases. Copies share their contents, and threads may share it.
class Phrases {
 public:
  static constexpr size_t kMaxPasses = kMaxPhrasePasses;

  explicit Phrases(std::vector<Phrase> entries);
  // See docs/phrases.md.
  static absl::StatusOr<Phrases> Load(const std::string& path, const std::string& temp_dir = "");
  absl::Status Save(OutputFile& file) const;

  std::span<const Phrase> entries() const;
  size_t passes() const;
  // Whether it has these words in this pass, with any score.
  bool Has(const Phrase& phrase) const;

  // Each pass goes from left to right, and a word that it has just joined cannot open a pair.
  std::vector<std::string> Join(std::vector<std::string> sentence) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace w2v
