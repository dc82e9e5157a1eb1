#include "w2v/evaluate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <absl/container/flat_hash_map.h>

#include "base/status.h"
#include "base/unicode.h"

namespace w2v {
namespace {

constexpr size_t kDefaultAnalogyWords = 30000;
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// The first words of a vocabulary, whatever their case.
class FoldedWords {
 public:
  FoldedWords(const Vocabulary& vocabulary, size_t limit) {
    const size_t count = limit == 0 ? vocabulary.size() : std::min(limit, vocabulary.size());
    for (WordId id = 0; id < count; ++id) {
      leaders_.push_back(ids_.try_emplace(FoldCase(vocabulary.word(id)), id).first->second);
    }
  }

  size_t size() const { return leaders_.size(); }
  // The row that stands for all the spellings of a word.
  WordId Leader(WordId id) const { return leaders_[id]; }

  template <size_t kCount>
  std::optional<std::array<WordId, kCount>> FindAll(
      const std::array<std::string, kCount>& words) const {
    std::array<WordId, kCount> ids{};
    for (size_t i = 0; i < kCount; ++i) {
      const auto found = ids_.find(FoldCase(words[i]));
      if (found == ids_.end()) return std::nullopt;
      ids[i] = found->second;
    }
    return ids;
  }

 private:
  absl::flat_hash_map<std::string, WordId> ids_;
  std::vector<WordId> leaders_;
};

// Each value's rank, less the mean rank. Ties share the mean of theirs.
std::vector<double> CentredRanks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    const auto below_less_above = (first - sorted.begin()) - (sorted.end() - last);
    ranks.push_back(static_cast<double>(below_less_above) / 2);
  }
  return ranks;
}

double Spearman(const std::vector<double>& x, const std::vector<double>& y) {
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const std::vector<double> a = CentredRanks(x);
  const std::vector<double> b = CentredRanks(y);
  const double scale = std::sqrt(dot(a, a) * dot(b, b));
  return scale > 0 ? dot(a, b) / scale : kUndefined;
}

absl::StatusOr<Score> ScoreSet(const WordSpace& space, const std::vector<RatedPair>& pairs,
                               std::optional<size_t> restrict_vocab) {
  const FoldedWords words(space.vocabulary(), restrict_vocab.value_or(0));
  std::vector<double> ratings;
  std::vector<double> cosines;
  for (const RatedPair& pair : pairs) {
    if (const auto ids = words.FindAll(pair.words)) {
      ratings.push_back(pair.rating);
      cosines.push_back(space.Similarity(ids->front(), ids->back()));
    }
  }
  return Score{Spearman(ratings, cosines), ratings.size(), pairs.size()};
}

absl::StatusOr<Score> ScoreSet(const WordSpace& space, const std::vector<Analogy>& analogies,
                               std::optional<size_t> restrict_vocab) {
  const FoldedWords words(space.vocabulary(), restrict_vocab.value_or(kDefaultAnalogyWords));
  std::vector<std::array<WordId, 4>> questions;
  for (const Analogy& analogy : analogies) {
    if (const auto ids = words.FindAll(analogy)) questions.push_back(*ids);
  }
  if (questions.empty()) return Score{kUndefined, 0, analogies.size()};

  const Matrix& unit = space.unit_vectors();
  W2V_ASSIGN_OR_RETURN(Matrix queries, Matrix::Zeros(questions.size(), unit.columns()));
  for (size_t row = 0; row < questions.size(); ++row) {
    const auto [a, b, c, answer] = questions[row];
    for (size_t k = 0; k < unit.columns(); ++k)
      queries[row][k] = unit[b][k] - unit[a][k] + unit[c][k];
  }
  // The question's own three words are passed over, and up to four other spellings of them.
  constexpr size_t kCandidates = 8;
  const auto rankings = space.Nearest(queries, kCandidates, words.size());
  double right = 0;
  for (size_t row = 0; row < questions.size(); ++row) {
    const auto [a, b, c, answer] = questions[row];
    for (const Neighbour& candidate : rankings[row]) {
      const WordId word = words.Leader(candidate.word);
      if (word == a || word == b || word == c) continue;
      if (word == answer) ++right;
      break;
    }
  }
  return Score{right / static_cast<double>(questions.size()), questions.size(), analogies.size()};
}

}  // namespace

absl::StatusOr<Score> Evaluate(const WordSpace& space, const Items& set,
                               std::optional<size_t> restrict_vocab) {
  return std::visit([&](const auto& items) { return ScoreSet(space, items, restrict_vocab); }, set);
}

}  // namespace w2v
