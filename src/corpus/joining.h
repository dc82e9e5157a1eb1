#pragma once

#include <cstddef>
#include <string>

namespace w2v {

inline std::string Joined(const std::string& first, const std::string& second) {
  return first + '_' + second;
}

// Calls `emit(place, joined)` for each word or pair that starts in [begin, end). Returns where the
// next one starts, which is past `end` if the last was a pair.
template <class JoinsNext, class Emit>
size_t JoinGreedily(size_t begin, size_t end, const JoinsNext& joins_next, const Emit& emit) {
  while (begin < end) {
    const bool joined = joins_next(begin);
    emit(begin, joined);
    begin += joined ? 2 : 1;
  }
  return begin;
}

}  // namespace w2v
