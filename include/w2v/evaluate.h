#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/search.h"

// Threads may call these at once, and may share a WordSpace and a set.

namespace w2v {

// The first word is to the second as the third is to the fourth.
using Analogy = std::array<std::string, 4>;

struct RatedPair {
  std::array<std::string, 2> words;
  double rating = 0;
};

using Items = std::variant<std::vector<Analogy>, std::vector<RatedPair>>;

// A run of a set's items.
struct Section {
  std::string name;
  size_t begin = 0;
  size_t end = 0;
};

struct EvaluationSet {
  Items items;
  std::vector<Section> sections = {};
  std::vector<std::string> headings = {};  // Lines before the first item that were passed over.
};

// Tells the kind of set from its lines; see docs/queries.md.
absl::StatusOr<EvaluationSet> LoadEvaluationSet(const std::string& path,
                                                const std::string& temp_dir = "");

struct Score {
  // The share of analogies answered rightly (3CosAdd), or Spearman's correlation between ratings
  // and cosines. NaN if too few items are covered.
  double value = 0;
  double pearson = 0;  // NaN for analogies.
  size_t covered = 0;  // Items whose words are all in range; only these count.
  size_t items = 0;
};

struct Evaluation {
  Score total;
  std::vector<Score> sections;
  // By item: 1 or 0 for an analogy, and a pair's cosine. NaN if it is not covered.
  std::vector<double> outcomes;
};

struct Scoring {
  // Only the first so many words are in range (0: all). By default 30,000 for analogies, and all
  // for pairs.
  std::optional<size_t> restrict_vocab = {};
  bool ignore_case = true;  // The first row that folds to a word then stands for it.
  // Covers every item. One with an unknown word is answered wrongly, or has a cosine of 0.
  bool counts_unknown = false;
};

absl::StatusOr<Evaluation> Evaluate(const WordSpace& space, const EvaluationSet& set,
                                    const Scoring& scoring = {});

}  // namespace w2v
