#include "w2v/train.h"

#include <chrono>
#include <limits>
#include <utility>

#include "base/status.h"
#include "corpus/contents.h"
#include "train/crew.h"
#include "train/job.h"
#include "train/lockstep.h"
#include "train/start.h"
#include "train/team_run.h"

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

absl::StatusOr<Corpus> ReadHeldOut(const Corpus& corpus, Options options) {
  options.inputs = {options.validate};
  return Corpus::Read(options, {.fixed_words = corpus.vocabulary(),
                                .phrases = corpus.phrases(),
                                .rules = corpus.contents().rules});
}

}  // namespace

struct Trainer::Parts {
  std::unique_ptr<Job> job;
  std::optional<Corpus> held_out;
  bool kept_outputs = false;

  static absl::StatusOr<Parts> Create(const Corpus& corpus, const Options& options,
                                      const Checkpoint& state) {
    Parts parts;
    if (!options.validate.empty()) {
      W2V_ASSIGN_OR_RETURN(parts.held_out, ReadHeldOut(corpus, options));
    }
    const auto workers = static_cast<size_t>(Recipe(options).workers);
    W2V_ASSIGN_OR_RETURN(parts.job, Job::Create({corpus, options, workers, state}));
    return parts;
  }
};

Trainer::Trainer(Parts parts) : parts_(std::make_shared<Parts>(std::move(parts))) {}

absl::StatusOr<Trainer> Trainer::Start(const Corpus& corpus, const Options& options) {
  if (options.freeze) return Invalid("-freeze 1 needs -init, whose vectors it holds");
  W2V_ASSIGN_OR_RETURN(const Checkpoint state, NewState(corpus, options));
  W2V_ASSIGN_OR_RETURN(Parts parts, Parts::Create(corpus, options, state));
  parts.job->StartBiases();
  return Trainer(std::move(parts));
}

absl::StatusOr<Trainer> Trainer::Continue(const Corpus& corpus, const Options& options,
                                          const Checkpoint& earlier) {
  const Checkpoint::Contents& old = earlier.contents();
  if (std::cmp_not_equal(old.model.layout.size, options.size)) {
    return Invalid("the earlier vectors have size {}, so -size cannot be {}", old.model.layout.size,
                   options.size);
  }
  W2V_ASSIGN_OR_RETURN(const Checkpoint state, NewState(corpus, options, &earlier));
  Checkpoint::Contents& now = state.contents();
  for (size_t place = 0; place < old.vocabulary.size(); ++place) {
    const std::string& word = old.vocabulary.word(old.WordAt(place));
    if (place < now.vocabulary.size() && now.vocabulary.word(now.WordAt(place)) == word) continue;
    return Invalid("the corpus was not read with the earlier words: '{}' is missing or moved",
                   word);
  }
  if (options.freeze) now.frozen_words = old.vocabulary.size();
  W2V_ASSIGN_OR_RETURN(Parts parts, Parts::Create(corpus, options, state));
  parts.job->StartBiases();
  W2V_ASSIGN_OR_RETURN(parts.kept_outputs, TakeOverRows(earlier, options, state));
  return Trainer(std::move(parts));
}

absl::StatusOr<Trainer> Trainer::Resume(const Corpus& corpus, const Options& options,
                                        const Checkpoint& stopped) {
  W2V_RETURN_IF_ERROR(PrepareToResume(corpus, options, stopped));
  W2V_ASSIGN_OR_RETURN(Parts parts, Parts::Create(corpus, options, stopped));
  return Trainer(std::move(parts));
}

absl::Status Trainer::Run(const Supervision& supervision) {
  std::unique_ptr<Job>& job = parts_->job;
  const Checkpoint state = job->state;
  Place& place = state.contents().place;
  Alarm alarm(supervision.on_checkpoint ? supervision.checkpoint_every : 0);
  const auto checkpoint = [&] {
    if (place.fraction < 1) supervision.on_checkpoint(state);
    alarm.Reset();
  };
  std::optional<TeamRun> team_run;
  if (Team* const team = job->corpus.contents().team) team_run.emplace(*job, *team);
  const bool exact = job->workers == 1 || job->in_lockstep || team_run;
  const auto work = [&] {
    if (team_run) return team_run->WorkLeg();
    if (job->in_lockstep) return WorkInLockstep(*job);
    WorkFreely(job->coordinator, job->workers, [&] { return job->MakeWorker({}); });
  };
  double earlier_seconds = 0;  // Of a job that was replaced.
  Progress last;
  const auto tell = [&](const Progress& progress) {
    return supervision.on_progress ? supervision.on_progress(progress) : absl::OkStatus();
  };
  const auto report = [&](Progress progress) {
    progress.seconds += earlier_seconds;
    if (progress.ends_epoch && parts_->held_out) {
      // Reports go on meanwhile, so that the caller can stop a long measurement.
      last = progress;
      last.ends_epoch = false;
      last.recent_loss = std::numeric_limits<double>::quiet_NaN();
      W2V_ASSIGN_OR_RETURN(progress.validation_loss,
                           job->Measure(*parts_->held_out, [&] { return tell(last); }));
    }
    last = progress;
    W2V_RETURN_IF_ERROR(tell(progress));
    if (alarm.due() && exact) {
      job->coordinator.EndLeg();
    } else if (alarm.due()) {
      place = job->coordinator.place();
      checkpoint();
    }
    return absl::OkStatus();
  };

  absl::Status status;
  while (status.ok() && (team_run ? !team_run->finished() : place.fraction < 1)) {
    if (alarm.due()) checkpoint();
    if (job->has_stale_chunks && !team_run && !place.IsInsideEpochOf(job->work.items)) {
      W2V_ASSIGN_OR_RETURN(job, Job::Create({job->corpus, job->options, job->workers, state}));
      earlier_seconds = last.seconds;
    }
    const bool by_epochs = parts_->held_out || (job->has_stale_chunks && !team_run);
    job->coordinator.StartLeg(by_epochs ? Coordinator::kToEpochEnd : Coordinator::kToRunEnd);
    status = RunLeg(job->coordinator, job->recipe.threads, work, report);
    place = job->coordinator.place();
    if (team_run) status = team_run->Agree(place);
  }
  const bool finite =
      !job->model.inputs.FirstNonFiniteRow() && !job->model.ngrams.FirstNonFiniteRow();
  return status.ok() && !finite ? job->coordinator.Diverged() : status;
}

Checkpoint Trainer::state() const { return parts_->job->state; }

bool Trainer::kept_outputs() const { return parts_->kept_outputs; }

absl::StatusOr<Embeddings> Train(const Corpus& corpus, const Options& options,
                                 const ProgressCallback& on_progress) {
  W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Start(corpus, options));
  W2V_RETURN_IF_ERROR(trainer.Run({on_progress}));
  return trainer.state().Vectors();
}

}  // namespace w2v
