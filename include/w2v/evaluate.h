#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/search.h"

namespace w2v {

// The first word is to the second as the third is to the fourth.
using Analogy = std::array<std::string, 4>;

struct RatedPair {
  std::array<std::string, 2> words;
  double rating = 0;
};

using Items = std::variant<std::vector<Analogy>, std::vector<RatedPair>>;

struct EvaluationSet {
  Items items;
  std::vector<std::string> headings;  // Lines before the first item that were passed over.
};

// Tells the kind of set from its lines; see docs/files.md.
absl::StatusOr<EvaluationSet> LoadEvaluationSet(const std::string& path);

struct Score {
  // The share of analogies answered rightly (3CosAdd), or Spearman's correlation between ratings
  // and cosines. NaN if too few items are covered.
  double value = 0;
  size_t covered = 0;  // Items whose words are all in range; only these count.
  size_t items = 0;
};

// Ignores case: the first row that folds to a word stands for it. Only the first `restrict_vocab`
// words are in range (0: all); by default 30,000 for analogies and all for pairs.
absl::StatusOr<Score> Evaluate(const WordSpace& space, const Items& set,
                               std::optional<size_t> restrict_vocab = std::nullopt);

}  // namespace w2v
