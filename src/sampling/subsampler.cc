#include "sampling/subsampler.h"

#include <cmath>

#include "corpus/contents.h"

namespace w2v {

std::vector<double> KeepChances(const Vocabulary& vocabulary, double sample) {
  const double threshold = sample * static_cast<double>(vocabulary.total_count());
  std::vector<double> chances;
  chances.reserve(vocabulary.size());
  for (const WordCount& word : vocabulary.entries()) {
    const double ratio = threshold / static_cast<double>(std::max<uint64_t>(1, word.count));
    chances.push_back(threshold > 0 ? std::min(1.0, std::sqrt(ratio) + ratio) : 1.0);
  }
  return chances;
}

std::vector<double> KeepChances(const Corpus& corpus, double sample) {
  const std::vector<double>& given = corpus.contents().keep_chances;
  return given.empty() ? KeepChances(corpus.vocabulary(), sample) : given;
}

Subsampler::Subsampler(std::span<const double> keep_chances) {
  for (const double chance : keep_chances)
    shares_.push_back(static_cast<uint32_t>(chance * 0x1p31));
  while (shares_.size() > 1 && shares_.back() == shares_[shares_.size() - 2]) shares_.pop_back();
}

}  // namespace w2v
