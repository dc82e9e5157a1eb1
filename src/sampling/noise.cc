#include "sampling/noise.h"

#include <cmath>
#include <numeric>

namespace w2v {

NoiseDistribution::NoiseDistribution(std::span<const WordCount> words, double exponent)
    : slots_(words.size()) {
  std::vector<double> mass;
  mass.reserve(words.size());
  for (const WordCount& word : words) {
    mass.push_back(std::pow(static_cast<double>(word.count), exponent));
  }
  const double slot_mass = std::reduce(mass.begin(), mass.end()) / static_cast<double>(mass.size());

  std::vector<WordId> light;
  std::vector<WordId> heavy;
  for (WordId word = 0; word < words.size(); ++word) {
    mass[word] /= slot_mass;
    (mass[word] < 1 ? light : heavy).push_back(word);
    slots_[word] = {.own_share = 0, .other = word};
  }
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

}  // namespace w2v
