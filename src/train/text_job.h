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
  TextJob(const Corpus& corpus, const Options& options, Model model, size_t workers);

  std::unique_ptr<Worker> MakeWorker() override;

  const Subsampler subsampler;
  std::optional<NoiseDistribution> noise;
  size_t noise_words = 0;
  std::optional<HuffmanTree> tree;
  MergePlan word_plan;
  MergePlan node_plan;

 private:
  void PlanMerges(size_t workers);
};

}  // namespace w2v
