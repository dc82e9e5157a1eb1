#include <utility>

#include "base/status.h"
#include "train/training.h"
#include "w2v/train.h"

namespace w2v {

Trainer::Trainer(Training training) : training_(std::make_shared<Training>(std::move(training))) {}

absl::StatusOr<Trainer> Trainer::Start(const Corpus& corpus, const Options& options) {
  W2V_ASSIGN_OR_RETURN(const Config config, Config::Resolve(options));
  W2V_ASSIGN_OR_RETURN(Training training, Training::Start({corpus, config}));
  return Trainer(std::move(training));
}

absl::StatusOr<Trainer> Trainer::Continue(const Corpus& corpus, const Options& options,
                                          const Checkpoint& earlier) {
  W2V_ASSIGN_OR_RETURN(const Config config, Config::Resolve(options));
  W2V_ASSIGN_OR_RETURN(Training training, Training::Continue({corpus, config}, earlier));
  return Trainer(std::move(training));
}

absl::StatusOr<Trainer> Trainer::Resume(const Corpus& corpus, const Options& options,
                                        Checkpoint stopped) {
  W2V_ASSIGN_OR_RETURN(const Config config, StateOf(stopped).config.Resumed(options));
  W2V_ASSIGN_OR_RETURN(Training training, Training::Resume({corpus, config}, std::move(stopped)));
  return Trainer(std::move(training));
}

absl::Status Trainer::Run(const Supervision& supervision) { return training_->Run(supervision); }

Checkpoint Trainer::state() const { return training_->state(); }

bool Trainer::kept_outputs() const { return training_->kept_outputs(); }

absl::StatusOr<Embeddings> Train(const Corpus& corpus, const Options& options,
                                 const ProgressCallback& on_progress) {
  W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Start(corpus, options));
  W2V_RETURN_IF_ERROR(trainer.Run({on_progress}));
  return trainer.state().Vectors();
}

}  // namespace w2v
