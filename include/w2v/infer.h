#pragma once

#include <memory>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"
#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"

namespace w2v {

// Fits vectors for new documents to a model that was trained with Options::documents. The model
// stays as it is. Threads may share one of these.
class Inference {
 public:
  static absl::StatusOr<Inference> Create(const Checkpoint& model);

  // Those of the model, with no inputs.
  Options options() const;
  // Reads documents with the model's words and phrases. `options` start as those above.
  absl::StatusOr<Corpus> Read(const Options& options, Reading reading = {}) const;
  // Uses the options' `iter`, `alpha` and `threads`. A document's vector depends on its words, and
  // not on the other documents. One with no word of the model gets zeros.
  absl::StatusOr<Embeddings> Infer(const Corpus& documents, const Options& options) const;

 private:
  struct Parts;
  explicit Inference(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace w2v
