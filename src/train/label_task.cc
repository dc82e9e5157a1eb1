#include <algorithm>
#include <memory>
#include <utility>

#include "base/status.h"
#include "corpus/contents.h"
#include "objective/multi_label.h"
#include "train/task.h"

namespace w2v {
namespace {

class LabelWorker : public Worker {
 public:
  LabelWorker(Setup setup, const LabelMatrix& labels, const Config& config,
              MultiLabel::Absent absent)
      : Worker(std::move(setup)),
        labels_(labels),
        takes_mean_(config.options.batch_loss == BatchLoss::kMean),
        loss_(labels, model_, config, std::move(absent)) {}

 private:
  void Begin(const Assignment& assignment) override {
    allowed_ = coordinator_.ClaimStep();
    if (!allowed_) return;
    result_.trained_items = labels_.batches()[assignment.chunk].members;
    const float scale = takes_mean_ ? 1 / static_cast<float>(result_.trained_items) : 1;
    loss_.StartBatch(assignment.chunk, scale, assignment.rate);
  }

  bool Advance() override { return allowed_ && loss_.TrainGroup(random_, result_.loss); }

  const LabelMatrix& labels_;
  bool takes_mean_;
  bool allowed_ = false;
  MultiLabel loss_;
};

// The multi-label loss. An item is a word with its labels, and a chunk is one batch.
class LabelTask : public Task {
 public:
  LabelTask(const Corpus& corpus, const Config& config, const Chunking& batches, LabelMatrix labels)
      : config_(config), batches_(batches), labels_(std::move(labels)) {
    for (const uint64_t count : CountsInText(corpus)) absent_.words.push_back(count == 0);
    if (!corpus.contents().labels) absent_.labels = absent_.words;
  }

  std::string_view name() const override { return "words by labels"; }
  Chunking chunks() const override { return batches_; }
  void StartBiases(Model& model) const override { MultiLabel::StartBiases(labels_, model); }
  std::unique_ptr<Worker> MakeWorker(Worker::Setup setup) const override {
    return std::make_unique<LabelWorker>(std::move(setup), labels_, config_, absent_);
  }

 private:
  const Config& config_;
  Chunking batches_;
  LabelMatrix labels_;
  MultiLabel::Absent absent_;
};

Chunking BatchesFor(const RunState& state) {
  // The exact loss is quadratic anyway, and fastest if a batch fits in a core's own cache.
  constexpr size_t kExactBatchSize = 512;
  const size_t words = state.vocabulary.size();
  const Recipe& recipe = state.config.recipe;
  // A resumed run keeps its batches.
  if (state.cursor.position.work.items == words) return state.cursor.position.work;
  if (recipe.batch_size > 0) return {words, static_cast<size_t>(recipe.batch_size)};
  return {words, std::min(DivideUp(words, state.config.tuning.label_batches),
                          recipe.negative == 0 ? kExactBatchSize : words)};
}

std::vector<TableShape> LabelTables(const Corpus& corpus, const Config& /*config*/,
                                    const RunState* /*earlier*/) {
  const auto& tags = corpus.contents().labels;
  return {{kInputs, corpus.vocabulary().size()},
          {kOutputs, CountLabels(corpus), tags ? Keys(tags->vocabulary) : RunWords()}};
}

absl::StatusOr<std::unique_ptr<Task>> MakeLabelTask(const Corpus& corpus, RunState& state) {
  LabelSets sets = CollectLabels(corpus, state.config.options);
  PruneLabels(state.config, CountLabels(corpus), sets);
  const Chunking batches = BatchesFor(state);
  LabelMatrix labels(std::move(sets), CountLabels(corpus), batches.chunks());
  if (labels.ones() == 0)
    return Invalid("no word has a neighbour left to predict; lower -prune-threshold");
  return std::make_unique<LabelTask>(corpus, state.config, batches, std::move(labels));
}

}  // namespace

TaskKind LabelTaskKind() { return {LabelTables, MakeLabelTask}; }

}  // namespace w2v
