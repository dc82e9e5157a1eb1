#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "model/merge_plan.h"
#include "sampling/huffman.h"
#include "sampling/noise.h"
#include "sampling/subsampler.h"
#include "train/job.h"

namespace w2v {

class TextJob : public Job {
 public:
  explicit TextJob(const Setup& setup);

  void StartBiases() override;
  std::unique_ptr<Worker> MakeWorker(const Routers& routers) override;
  absl::StatusOr<double> Measure(const Corpus& text,
                                 const std::function<absl::Status()>& go_on) override;
  RowLoads Loads() const override;

  const Subsampler subsampler;
  std::optional<NoiseDistribution> noise;
  size_t noise_words = 0;
  std::optional<HuffmanTree> tree;

  std::optional<NgramLists> ngrams;
  std::vector<bool> frozen_ngrams;  // Empty if none is.
  std::array<MergePlan, Model::kMatrices> plans;

 private:
  // Of each row, in a run over so many tokens.
  std::array<std::vector<double>, Model::kMatrices> Uses(size_t tokens) const;
  void PlanMerges();
};

}  // namespace w2v
