#include "train/training.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/contents.h"
#include "train/hogwild.h"
#include "train/start.h"

namespace w2v {
namespace {

class Alarm {
 public:
  explicit Alarm(double seconds) : period_(seconds) {}

  bool due() const { return period_.count() > 0 && Clock::now() - set_at_ >= period_; }
  void Reset() { set_at_ = Clock::now(); }

 private:
  using Clock = std::chrono::steady_clock;

  std::chrono::duration<double> period_;
  Clock::time_point set_at_ = Clock::now();
};

absl::StatusOr<Corpus> ReadHeldOut(const Training::Setup& setup) {
  const Reading reading{.fixed_words = setup.corpus.vocabulary(),
                        .phrases = setup.corpus.phrases(),
                        .rules = setup.corpus.contents().rules};
  Options options = setup.config.options;
  options.inputs = {options.validate};
  return setup.read_held_out ? setup.read_held_out(options, reading)
                             : Corpus::Read(options, reading);
}

// Any row that is not finite spoils the input rows that meet it.
bool HasDiverged(const Model& model) {
  return std::ranges::any_of(model.tables, [](const Table& table) {
    return table.side == Side::kInput && table.rows.FirstNonFiniteRow();
  });
}

}  // namespace

absl::StatusOr<Training> Training::Create(Setup setup, Checkpoint state) {
  const Corpus& corpus = setup.corpus;
  const Options& options = setup.config.options;
  if (!HasExamples(corpus)) {
    return Invalid(
        "no line of the corpus has two words of the vocabulary, so there is nothing to learn; "
        "{}, or lower -min-count",
        corpus.tables().counts.rows > 0 && options.group_by.empty() && options.separator.empty()
            ? "if each row is an event, add -group-by"
            : "put a sentence on each line");
  }
  if (corpus.contents().labels.has_value() == options.labels.empty()) {
    return Invalid("-labels must be given both when the corpus is read and when it is trained");
  }
  Training training(std::move(state), std::move(setup.executor));
  const auto make_task = [&] {
    return TaskKindOf(setup.config).make(corpus, StateOf(training.state_));
  };
  W2V_ASSIGN_OR_RETURN(training.task_, WithThreads(options.threads, make_task));
  if (!options.validate.empty() || setup.read_held_out) {
    W2V_ASSIGN_OR_RETURN(const Corpus held_out, ReadHeldOut(setup));
    W2V_ASSIGN_OR_RETURN(training.held_out_, training.task_->ForHeldOut(held_out));
  }
  return training;
}

absl::StatusOr<Training> Training::CreateNew(Setup setup, const RunState* earlier) {
  W2V_ASSIGN_OR_RETURN(Checkpoint state, NewState(setup.corpus, setup.config, earlier));
  W2V_ASSIGN_OR_RETURN(Training training, Create(std::move(setup), state));
  RunState& run = StateOf(state);
  if (run.model.layout.biases > 0 && run.config.options.initial == InitialValues::kSmall)
    training.task_->StartBiases(run.model);
  return training;
}

absl::StatusOr<Training> Training::Start(Setup setup) {
  return CreateNew(std::move(setup), nullptr);
}

absl::StatusOr<Training> Training::Continue(Setup setup, const Checkpoint& earlier) {
  W2V_ASSIGN_OR_RETURN(Training training, CreateNew(std::move(setup), &StateOf(earlier)));
  W2V_ASSIGN_OR_RETURN(training.kept_outputs_, TakeOverRows(earlier, StateOf(training.state_)));
  return training;
}

absl::StatusOr<Training> Training::Resume(Setup setup, Checkpoint stopped) {
  W2V_RETURN_IF_ERROR(PrepareToResume(setup.corpus, setup.config, StateOf(stopped)));
  return Create(std::move(setup), std::move(stopped));
}

absl::Status Training::Run(const Trainer::Supervision& supervision, bool pauses) {
  RunState& state = StateOf(state_);
  Job job(*task_, state.model, state.config,
          executor_->Divide(task_->chunks(), state.config, state.cursor));
  Alarm alarm(supervision.on_checkpoint ? supervision.checkpoint_every : 0);
  const auto checkpoint = [&] {
    if (!state_.finished()) supervision.on_checkpoint(state_);
    alarm.Reset();
  };
  const auto tell = [&](const Progress& progress) {
    return supervision.on_progress ? supervision.on_progress(progress) : absl::OkStatus();
  };
  const auto report = [&](Progress progress) {
    if (progress.ends_epoch && held_out_) {
      // Reports go on meanwhile, so that the caller can stop a long measurement.
      Progress meanwhile = progress;
      meanwhile.ends_epoch = false;
      meanwhile.recent_loss = std::numeric_limits<double>::quiet_NaN();
      W2V_ASSIGN_OR_RETURN(progress.validation_loss, Measure([&] { return tell(meanwhile); }));
    }
    W2V_RETURN_IF_ERROR(tell(progress));
    if (alarm.due() && executor_->pauses_for_checkpoints()) {
      job.coordinator.EndSegment();
    } else if (alarm.due()) {
      state.cursor = job.coordinator.cursor();
      checkpoint();
    }
    return absl::OkStatus();
  };

  while (job.coordinator.status().ok() && !state_.finished()) {
    if (alarm.due()) checkpoint();
    // Held-out text is measured after each epoch, while the model stands still.
    const int64_t epochs = state.config.recipe.epochs;
    const int64_t end_epoch =
        pauses || held_out_ ? job.coordinator.cursor().position.epoch + 1 : epochs;
    job.coordinator.StartSegment(static_cast<double>(end_epoch) / static_cast<double>(epochs));
    RunSegment(*executor_, job, report);
    state.cursor = executor_->Settle(job);
  }
  W2V_RETURN_IF_ERROR(job.coordinator.status());
  return HasDiverged(state.model) ? job.coordinator.divergence() : absl::OkStatus();
}

absl::StatusOr<double> Training::Measure(const std::function<absl::Status()>& go_on) {
  // It is always epoch 0, so that every call draws the same windows and noise.
  Config once = StateOf(state_).config;
  once.recipe.epochs = 1;
  once.options.max_steps = 0;
  Hogwild executor(once.recipe.threads);
  Job job(*held_out_, StateOf(state_).model, once, executor.Divide(held_out_->chunks(), once, {}));
  double loss = 0;
  RunSegment(executor, job, [&](const Progress& progress) {
    loss = progress.loss;
    return progress.ends_epoch ? absl::OkStatus() : go_on();
  });
  W2V_RETURN_IF_ERROR(job.coordinator.status());
  return loss;
}

}  // namespace w2v
