#pragma once

#include "w2v/matrix.h"
#include "w2v/vocabulary.h"

namespace w2v {

// One vector for each word, in the vocabulary's order.
struct Embeddings {
  Vocabulary vocabulary;
  Matrix vectors;
};

}  // namespace w2v
