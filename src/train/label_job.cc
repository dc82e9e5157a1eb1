#include <algorithm>
#include <memory>

#include "base/status.h"
#include "corpus/contents.h"
#include "objective/multi_label.h"
#include "train/job.h"

namespace w2v {
namespace {

// A chunk is one batch of words.
class LabelWorker : public Worker {
 public:
  LabelWorker(Job& job, const LabelMatrix& labels, MultiLabel::Absent absent)
      : Worker(job.coordinator, job.options.seed),
        job_(job),
        labels_(labels),
        loss_(labels, job.model, job.recipe.negative, job.recipe.l2, job.frozen(),
              std::move(absent)) {}

 private:
  void Begin(const Assignment& assignment) override {
    allowed_ = coordinator_.ClaimStep();
    if (!allowed_) return;
    result_.trained_items = labels_.batches()[assignment.chunk].members;
    const bool mean = job_.options.batch_loss == BatchLoss::kMean;
    loss_.StartBatch(assignment.chunk, mean ? 1 / static_cast<float>(result_.trained_items) : 1,
                     assignment.rate);
  }

  bool Advance() override { return allowed_ && loss_.TrainGroup(random_, result_.loss); }

  const Job& job_;
  const LabelMatrix& labels_;
  bool allowed_ = false;
  MultiLabel loss_;
};

class LabelJob : public Job {
 public:
  LabelJob(const Setup& setup, const Chunking& work, LabelMatrix labels)
      : Job(setup, work), labels_(std::move(labels)) {
    for (const uint64_t count : CountsInText(corpus)) absent_.words.push_back(count == 0);
    if (options.labels.empty()) absent_.labels = absent_.words;
  }

  void StartBiases() override {
    if (options.bias && options.initial == InitialValues::kSmall) {
      MultiLabel::StartBiases(labels_, model);
    }
  }

  absl::StatusOr<double> Measure(const Corpus& /*text*/,
                                 const std::function<absl::Status()>& /*go_on*/) override {
    return Invalid("-loss multilabel has no held-out loss");
  }

  std::unique_ptr<Worker> MakeWorker(const Routers& /*routers*/) override {
    return std::make_unique<LabelWorker>(*this, labels_, absent_);
  }

 private:
  LabelMatrix labels_;
  MultiLabel::Absent absent_;
};

size_t BatchSize(const Recipe& recipe, size_t words) {
  // Each batch moves every label, so only a fixed number of batches keeps an epoch's time linear.
  constexpr size_t kBatches = 16;
  // The exact loss is quadratic anyway, and fastest if a batch fits in a core's own cache.
  constexpr size_t kExactBatchSize = 512;
  if (recipe.batch_size > 0) return recipe.batch_size;
  return std::min(DivideUp(words, kBatches), recipe.negative == 0 ? kExactBatchSize : words);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeLabelJob(const Job::Setup& setup) {
  const auto& [corpus, options, workers, state] = setup;
  const Model::Shape shape = state.contents().model.shape();
  LabelSets sets = CollectLabels(corpus, options);
  PruneLabels(options, shape.outputs, sets);
  const Chunking work{shape.inputs, BatchSize(Recipe(options), shape.inputs)};
  LabelMatrix labels(std::move(sets), shape.outputs, work.chunks());
  if (labels.ones() == 0)
    return Invalid("no word has a neighbour left to predict; lower -prune-threshold");
  // More workers than batches would train the same words at once.
  return std::make_unique<LabelJob>(
      Job::Setup{corpus, options, std::min(workers, work.chunks()), state}, work,
      std::move(labels));
}

}  // namespace w2v
