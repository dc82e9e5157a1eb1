#pragma once

#include <cstddef>
#include <memory>

#include <absl/status/statusor.h>

#include "model/model.h"
#include "train/coordinator.h"
#include "train/worker.h"
#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"

namespace w2v {

// What the workers of one run share.
class Job {
 public:
  static absl::StatusOr<std::unique_ptr<Job>> Create(const Corpus& corpus, const Options& options,
                                                     size_t workers);
  virtual ~Job() = default;

  // Call it on the thread that will run the worker, so that its memory is near that core.
  virtual std::unique_ptr<Worker> MakeWorker() = 0;
  // Once every worker has ended.
  absl::StatusOr<Embeddings> TakeEmbeddings();

  const Corpus corpus;
  const Options options;
  const Recipe recipe;
  Model model;
  Coordinator coordinator;

 protected:
  Job(Corpus corpus, const Options& options, Model model, const Chunking& work)
      : corpus(std::move(corpus)),
        options(options),
        recipe(options),
        model(std::move(model)),
        coordinator(work, options) {}
};

// For the losses that slide a window over the text.
absl::StatusOr<std::unique_ptr<Job>> MakeTextJob(const Corpus& corpus, const Options& options,
                                                 size_t workers);
// For the multi-label loss, whose examples are the words.
absl::StatusOr<std::unique_ptr<Job>> MakeLabelJob(const Corpus& corpus, const Options& options);

}  // namespace w2v
