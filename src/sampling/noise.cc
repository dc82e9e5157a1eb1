#include "sampling/noise.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace w2v {

NoiseDistribution::NoiseDistribution(std::span<const WordCount> words, Noise kind,
                                     double exponent) {
  // The words that never occur come last.
  while (kind == Noise::kUnigram && words.size() > 1 && words.back().count == 0) {
    words = words.first(words.size() - 1);
  }
  slots_.resize(words.size());
  std::vector<double> mass;
  mass.reserve(words.size());
  for (const WordCount& word : words) {
    const auto count = static_cast<double>(word.count);
    const auto rank = static_cast<double>(mass.size());
    mass.push_back(kind == Noise::kUnigram ? std::pow(count, exponent)
                                           : std::log1p(1 / (rank + 1)));
  }
  const double slot_mass = std::reduce(mass.begin(), mass.end()) / static_cast<double>(mass.size());

  std::vector<WordId> light;
  std::vector<WordId> heavy;
  for (WordId word = 0; word < words.size(); ++word) {
    mass[word] /= slot_mass;
    log_chances_.push_back(
        static_cast<float>(std::log(mass[word] / static_cast<double>(mass.size()))));
    (mass[word] < 1 ? light : heavy).push_back(word);
    slots_[word] = {.own_share = 0, .other = word};
  }
  highest_chance_ = std::exp(std::ranges::max(log_chances_));
  // Each light word's slot is filled up from a heavy word, which may become light by that.
  while (!light.empty() && !heavy.empty()) {
    const WordId word = light.back();
    const WordId donor = heavy.back();
    light.pop_back();
    slots_[word] = {.own_share = static_cast<uint32_t>(mass[word] * 0x1p32), .other = donor};
    mass[donor] -= 1 - mass[word];
    if (mass[donor] < 1) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

size_t NoiseDistribution::MostDistinct(size_t wanted) const {
  // The rarest words that together hold less than this would take too many draws to meet.
  constexpr double kOutOfReach = 1e-3;
  // No word can hold more than the highest chance, so a large vocabulary needs no sorting.
  if (static_cast<double>(wanted) * highest_chance_ < 1 - kOutOfReach) return wanted;
  std::vector<float> rising = log_chances_;
  std::ranges::sort(rising);
  size_t rarest = 0;
  for (double chance = 0; (chance += std::exp(rising[rarest])) < kOutOfReach;) ++rarest;
  return std::min(wanted, rising.size() - rarest);
}

}  // namespace w2v
