#pragma once

#include <optional>
#include <utility>

#include "w2v/checkpoint.h"
#include "w2v/infer.h"
#include "w2v/search.h"

namespace w2v::python {

// Vectors, with the model that they came from if there is one.
class Space {
 public:
  Space(Embeddings embeddings, std::optional<Checkpoint> model, WhichVectors which, int threads,
        std::string temp_dir = "")
      : embeddings(std::move(embeddings)),
        model(std::move(model)),
        which(which),
        threads(threads),
        temp_dir(std::move(temp_dir)) {}

  // Made at the first query, since that reads every row. The caller must hold the GIL.
  const WordSpace& search() {
    if (!search_) search_.emplace(embeddings.Share(), threads);
    return *search_;
  }

  Embeddings embeddings;
  std::optional<Checkpoint> model;
  WhichVectors which;
  int threads;
  std::string temp_dir;
  std::optional<Inference> inference;  // Made at its first use.

 private:
  std::optional<WordSpace> search_;
};

}  // namespace w2v::python
