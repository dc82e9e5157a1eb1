#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "sampling/ngrams.h"
#include "w2v/embeddings.h"

namespace w2v {

// A known word's vector is the mean of its own row and its n-grams'; an unknown word has only
// those.
struct Embeddings::Subwords {
  NgramIndex index;
  Matrix rows;

  // `own` is empty for an unknown word. False if there is no row to take the mean of.
  bool Compose(std::string_view word, std::span<const float> own, std::span<float> vector) const;
  // Sets `own` so that Compose gives `vector`.
  void Decompose(std::string_view word, std::span<const float> vector, std::span<float> own) const;
};

}  // namespace w2v
