#pragma once

#include <string>
#include <vector>

#include <absl/status/status.h>

#include "corpus/pieces.h"
#include "w2v/corpus.h"

namespace w2v {

// What reading a graph's edges shows of them.
struct EdgeFacts {
  TableReport tables;
  std::vector<float> weights;  // For each edge, or empty.
  bool only_integers = true;   // By the keys' type.
};

// Passes on the inputs' edges as whole tokens, two for each.
absl::Status ReadEdges(const Options& options, const Reading& reading, const PieceSink& sink,
                       EdgeFacts& facts);

// A weight is finite, and not negative.
absl::Status CheckWeight(double weight);

}  // namespace w2v
