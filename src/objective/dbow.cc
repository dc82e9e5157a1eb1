#include "objective/dbow.h"

#include <algorithm>

namespace w2v {

size_t Dbow::Start(Passage& passage, Random& random) {
  first_position_ = trains_words_ ? SkipGram::Start(passage, random) : passage.begin;
  groups_ = DivideUp(passage.end - first_position_, kGroup);
  CutRuns(passage);
  PlanTiles(passage);
  return first_position_;
}

void Dbow::CutRuns(const Passage& passage) {
  runs_.clear();
  for (size_t begin = passage.begin, end = begin; begin < passage.end; begin = end) {
    const size_t limit = std::min(begin + longest_run_, passage.end);
    while (end < limit && passage.lines[end] == passage.lines[begin]) ++end;
    for (const WordId document : passage.DocumentsAt(begin))
      runs_.push_back({document, begin, end - begin});
  }
}

void Dbow::PlanTiles(const Passage& passage) {
  tiles_.resize(DivideUp(runs_.size(), kGroup));
  // An input with no run of its own gets no weight.
  if (!runs_.empty()) runs_.resize(kGroup * tiles_.size(), {runs_.back().document});
  target_words_.clear();
  target_weights_.clear();
  for (size_t index = 0; index < tiles_.size(); ++index) {
    PlannedTile& tile = tiles_[index];
    tile.begin = target_words_.size();
    // The inputs take turns, as a loss may cut the list into several tiles.
    for (size_t offset = 0; offset < longest_run_; ++offset) {
      for (size_t i = 0; i < kGroup; ++i) {
        const Run& run = runs_[i * tiles_.size() + index];
        tile.documents[i] = run.document;
        if (offset >= run.length) continue;
        target_words_.push_back(passage.words[run.begin + offset]);
        target_weights_.emplace_back()[i] = 1;
      }
    }
    tile.end = target_words_.size();
  }
}

float Dbow::Train(const Passage& passage, size_t position, Random& random, const Losses& losses) {
  float weight = trains_words_ ? SkipGram::Train(passage, position, random, losses) : 0;
  const size_t group = (position - first_position_) / kGroup;
  for (size_t index = DivideUp(group * tiles_.size(), groups_);
       index * groups_ < (group + 1) * tiles_.size(); ++index) {
    TrainTile(index, losses);
    weight += static_cast<float>(tiles_[index].end - tiles_[index].begin);
  }
  return weight;
}

void Dbow::TrainTile(size_t index, const Losses& losses) {
  const auto words_of = [&](const PlannedTile& tile) {
    return std::span<const WordId>(target_words_).subspan(tile.begin, tile.end - tile.begin);
  };
  const PlannedTile& tile = tiles_[index];
  const PlannedTile& next = tiles_[std::min(index + 1, tiles_.size() - 1)];
  for (size_t i = 0; i < kGroup; ++i) {
    float* const row = documents().Row(tile.documents[i]);
    tile_.inputs[i] = row;
    tile_.input_steps[i] = StepsOf(documents(), tile.documents[i], row);
    tile_.input_rates[i] = 1;
    if (next.documents[i] != tile.documents[i])
      tile_.AddUpcoming(documents().Peek(next.documents[i]));
  }
  for (const auto& loss : losses)
    loss->Train(tile_, {words_of(tile), &target_weights_[tile.begin], words_of(next)});
}

}  // namespace w2v
