#include "w2v/cluster.h"

#include <algorithm>
#include <numeric>

#include "base/compress.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/status.h"
#include "corpus/vocabulary_file.h"

namespace w2v {
namespace {

constexpr int kMaxRounds = 20;
// It has settled when fewer words than one in so many change class.
constexpr size_t kSettled = 200;

// k-means++ among the first words, which in most files are the frequent and well-trained ones.
void Seed(const WordSpace& space, Matrix& centres, Random& random) {
  const size_t words = std::min(space.vocabulary().size(), 2000 + 8 * centres.rows());
  std::vector<double> gaps(words, 4);  // The square of 1 less the cosine to the nearest centre.
  std::vector<double> sums(words);
  for (size_t centre = 0; centre < centres.rows(); ++centre) {
    AllowInterrupt();
    std::partial_sum(gaps.begin(), gaps.end(), sums.begin());
    // The best of a few draws seldom falls in a cluster that has a centre already.
    std::vector<double> best;
    for (int trial = 0; trial < 4; ++trial) {
      const auto drawn = std::ranges::lower_bound(sums, random.Unit() * sums.back()) - sums.begin();
      const std::vector<float> vector = space.UnitVector(static_cast<WordId>(drawn));
      std::vector<double> after(words);
      std::ranges::transform(
          gaps, space.Cosines(vector, words), after.begin(),
          [](double gap, double cosine) { return std::min(gap, (1 - cosine) * (1 - cosine)); });
      if (trial > 0 &&
          std::reduce(after.begin(), after.end()) >= std::reduce(best.begin(), best.end()))
        continue;
      best = std::move(after);
      std::ranges::copy(vector, centres[centre].begin());
    }
    gaps = std::move(best);
  }
}

// A class that has lost all its words keeps its centre.
void MoveCentres(const WordSpace& space, std::span<const uint32_t> class_of, Matrix& centres) {
  std::vector<std::vector<WordId>> members(centres.rows());
  for (WordId word = 0; word < class_of.size(); ++word) members[class_of[word]].push_back(word);
  tbb::parallel_for(size_t{0}, centres.rows(), [&](size_t index) {
    const std::span<float> centre = centres[index];
    if (!members[index].empty()) std::ranges::fill(centre, 0);
    for (const WordId word : members[index]) {
      std::ranges::transform(centre, space.UnitVector(word), centre.begin(), std::plus<>());
    }
  });
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> Cluster(const WordSpace& space, size_t classes,
                                              uint64_t seed) {
  const size_t words = space.vocabulary().size();
  if (classes == 0 || classes > words) {
    return Invalid("{} words can make from 1 to {} classes, not {}", words, words, classes);
  }
  W2V_ASSIGN_OR_RETURN(Matrix centres, Matrix::Zeros(classes, space.columns()));
  Random random(seed, Purpose::kClusters);
  Seed(space, centres, random);

  const Vocabulary unnamed{std::vector<WordCount>(classes)};
  std::vector<uint32_t> class_of(words, classes);
  for (int round = 1;; ++round) {
    const WordSpace targets({unnamed, centres.Share(classes, space.columns())}, space.threads());
    size_t moved = 0;
    for (size_t word = 0; const auto& nearest : targets.Nearest(space.embeddings().vectors, 1)) {
      const WordId best = nearest.empty() ? 0 : nearest.front().word;
      moved += std::exchange(class_of[word++], best) != best ? 1 : 0;
    }
    if (moved <= words / kSettled || round == kMaxRounds) break;
    WithThreads(space.threads(), [&] { MoveCentres(space, class_of, centres); });
  }

  std::vector<uint32_t> numbers(classes, classes);
  for (uint32_t next = 0; uint32_t& label : class_of) {
    if (numbers[label] == classes) numbers[label] = next++;
    label = numbers[label];
  }
  return class_of;
}

absl::Status SaveClasses(const Vocabulary& vocabulary, std::span<const uint32_t> classes,
                         OutputFile& file) {
  std::string text;
  for (WordId word = 0; word < classes.size(); ++word) {
    W2V_RETURN_IF_ERROR(AddWordAndNumber(vocabulary.word(word), classes[word], text));
  }
  return WriteCompressed(file, text);
}

}  // namespace w2v
