#pragma once

#include <cstddef>
#include <memory>

#include <absl/status/statusor.h>

#include "model/model.h"
#include "model/replica.h"
#include "sampling/noise.h"
#include "sampling/subsampler.h"
#include "train/coordinator.h"
#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"

namespace w2v {

// What the workers of one run share. The corpus must outlive it.
struct Job {
  static absl::StatusOr<std::unique_ptr<Job>> Create(const Corpus& corpus, const Options& options,
                                                     size_t workers);

  // Once every worker has ended.
  absl::StatusOr<Embeddings> TakeEmbeddings();

  const Options options;
  const Vocabulary vocabulary;
  const Subsampler subsampler;
  const NoiseDistribution noise;
  const MergePlan plan;
  Model model;
  Coordinator coordinator;
};

}  // namespace w2v
