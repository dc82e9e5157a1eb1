#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "objective/architecture.h"

namespace w2v {

// A document's vector predicts each of its words (Le and Mikolov, 2014). Skip-gram may train the
// words' own vectors beside that.
//
// A tile's inputs are documents from four parts of the passage, so that they can share noise words.
// Each predicts a run of a few words. The tiles are spread evenly over the passage's groups.
class Dbow : public SkipGram {
 public:
  Dbow(const Replica& inputs, Window window, Updater& updater, size_t longest_run,
       bool trains_words)
      : SkipGram(inputs, std::move(window), updater),
        longest_run_(longest_run),
        trains_words_(trains_words) {}

  size_t Start(Passage& passage, Random& random) override;
  float Train(const Passage& passage, size_t position, Random& random,
              const Losses& losses) override;

 private:
  struct Run {
    WordId document = 0;
    size_t begin = 0;
    size_t length = 0;
  };
  struct PlannedTile {
    std::array<WordId, kGroup> documents{};
    size_t begin = 0;  // In the two lists of targets.
    size_t end = 0;
  };

  void CutRuns(const Passage& passage);
  void PlanTiles(const Passage& passage);
  void TrainTile(size_t index, const Losses& losses);

  size_t longest_run_;
  bool trains_words_;
  size_t first_position_ = 0;
  size_t groups_ = 0;
  std::vector<Run> runs_;
  std::vector<PlannedTile> tiles_;
  std::vector<WordId> target_words_;
  std::vector<GroupValues> target_weights_;
};

}  // namespace w2v
