#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <tuple>
#include <vector>

#include "w2v/search.h"

namespace w2v {

// The best `count` words offered so far.
class TopK {
 public:
  explicit TopK(size_t count) : count_(count) {}

  // What a word must beat to get in.
  float threshold() const { return threshold_; }

  void Offer(const Neighbour& neighbour) {
    if (!(neighbour.similarity > threshold_)) return;
    heap_.push_back(neighbour);
    std::ranges::push_heap(heap_, Better);
    if (heap_.size() > count_) {
      std::ranges::pop_heap(heap_, Better);
      heap_.pop_back();
    }
    if (heap_.size() == count_ && count_ > 0) threshold_ = heap_.front().similarity;
  }

  std::vector<Neighbour> Ranking() && {
    std::ranges::sort_heap(heap_, Better);
    return std::move(heap_);
  }

 private:
  static bool Better(const Neighbour& a, const Neighbour& b) {
    return std::tie(b.similarity, a.word) < std::tie(a.similarity, b.word);
  }

  size_t count_;
  float threshold_ = -std::numeric_limits<float>::infinity();
  std::vector<Neighbour> heap_;  // The worst is first.
};

// The highest scores, by their places.
inline std::vector<Neighbour> BestOf(std::span<const float> scores, size_t count) {
  TopK best(count);
  for (WordId word = 0; word < scores.size(); ++word) best.Offer({word, scores[word]});
  return std::move(best).Ranking();
}

}  // namespace w2v
