#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernel/kernels.h"
#include "sampling/source.h"

namespace w2v {

// The words that the windows of a group of consecutive centres reach.
struct Band {
  size_t end = 0;  // In the passage.
  std::span<const WordId> words;
  // On average, weights[j][i] is the chance that word j is in the window of centre i.
  const GroupValues* weights = nullptr;
  float total_weight = 0;
  float scale = 1;  // The least of the factors by which Window::Cap lowered weights.
};

// With no skips, a window has word2vec.c's random radius. With skips, it is so many words drawn
// from the whole radius, and the weights are 0 or 1.
class Window {
 public:
  // A band's outermost words cost as much as any, yet few centres reach them, and those only
  // lightly. A trimmed band leaves them out, and gives their weight to the group's other pairs at
  // the same distance. A centre is as likely to have one place in its group as another, so every
  // pair keeps its weight on average.
  enum Edges { kWhole, kTrimmed };

  Window(size_t radius, size_t skips, Edges edges,
         float most_pair_weight = std::numeric_limits<float>::infinity());

  // The most words in a band.
  size_t span() const { return full_.size(); }

  // The position of a passage's first group. It may pad the passage's front, to start early.
  size_t Start(Passage& passage, Random& random) const;
  // For the centres from `position`. Those outside the passage's own words get no weight.
  // The result is valid until the next call.
  Band Around(const Passage& passage, size_t position, Random& random);
  // A group's pairs all step from the same rows. Where words repeat, as in "a a a a a", one pair
  // would get many steps at once and overshoot. This holds the weights of each pair of words to
  // `most_pair_weight` in all. The new weights are valid until the next call.
  void Cap(const Passage& passage, size_t position, Band& band) {
    // A group at the edge of the passage is rare, so it need not be quick.
    if (position + kGroup > passage.words.size()) return CapRepeats(passage, position, band);
    const WordId* const centres = &passage.words[position];
    bool repeats = false;
    for (size_t centre = 1; centre < kGroup; ++centre) {
      for (size_t other = 0; other < centre; ++other) repeats |= centres[centre] == centres[other];
    }
    if (repeats) CapRepeats(passage, position, band);
  }

 private:
  Band Clipped(const Passage& passage, size_t position, Random& random);
  void CapRepeats(const Passage& passage, size_t position, Band& band);

  size_t radius_;
  size_t skips_;
  size_t margin_;                  // A band's words on each side of the group.
  std::vector<GroupValues> full_;  // For a group in the middle of a long line.
  std::vector<GroupValues> clipped_;

  float most_pair_weight_;
  std::vector<GroupValues> capped_;
  // By word id modulo its size, then by the first place of the centre's word. Zeros between calls.
  std::vector<GroupValues> pair_weights_;
};

}  // namespace w2v
