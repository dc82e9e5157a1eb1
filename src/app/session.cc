#include "app/session.h"

#include <utility>

#include <absl/cleanup/cleanup.h>

#include "app/summary.h"
#include "base/interrupt.h"
#include "base/status.h"

namespace w2v {

absl::StatusOr<std::optional<Checkpoint>> Session::Run(const Settings& given) {
  W2V_ASSIGN_OR_RETURN(const Config config, request_.Resolve(given, host_));
  if (host_.leads()) W2V_RETURN_IF_ERROR(outputs_.Open());
  const absl::Cleanup nothing_at_stake = [&] { host_.SetAtStake(false); };
  if (request_.resumes() && request_.earlier && request_.earlier->finished()) {
    W2V_RETURN_IF_ERROR(outputs_.FitFormat(*request_.earlier));
    W2V_RETURN_IF_ERROR(outputs_.SaveResults(*request_.earlier, 0));
    return request_.earlier;
  }

  W2V_ASSIGN_OR_RETURN(const Corpus corpus, ReadCorpus(config.options));
  W2V_RETURN_IF_ERROR(outputs_.SaveWords(corpus));
  if (request_.only_counts) return std::nullopt;

  W2V_ASSIGN_OR_RETURN(Training training, Prepare(corpus, config));
  W2V_RETURN_IF_ERROR(outputs_.FitFormat(training.state()));
  W2V_RETURN_IF_ERROR(outputs_.CheckFit(training.state()));
  if (host_.leads()) WarnOfUntrained(corpus, training.state(), host_.console());
  W2V_RETURN_IF_ERROR(Train(training));
  if (host_.leads()) WarnOfLittleText(corpus, config.given, last_, host_.console());
  W2V_RETURN_IF_ERROR(outputs_.SaveResults(training.state(), last_.seconds));
  return training.state();
}

absl::StatusOr<Corpus> Session::ReadCorpus(const Options& options) {
  Reading reading;
  if (const auto& earlier = request_.earlier)
    reading = request_.resumes() ? earlier->ReadingToResume() : earlier->ReadingToContinue();
  reading.save_lines = outputs_.line_file();
  W2V_ASSIGN_OR_RETURN(Corpus corpus, host_.ReadCorpus(options, reading));
  if (host_.leads()) WarnOfOddities(corpus.oddities(), host_.console());
  if (request_.debug > 0) DescribeCorpus(corpus, options, host_.console());
  return corpus;
}

absl::StatusOr<Training> Session::Prepare(const Corpus& corpus, const Config& config) {
  Training::Setup setup{corpus, config, host_.MakeExecutor(config), host_.held_out()};
  // The earlier model's memory is freed once its rows are taken over.
  const std::optional<Checkpoint> earlier = std::exchange(request_.earlier, std::nullopt);
  if (!earlier) return Training::Start(std::move(setup));
  W2V_ASSIGN_OR_RETURN(Training training, request_.resumes()
                                              ? Training::Resume(std::move(setup), *earlier)
                                              : Training::Continue(std::move(setup), *earlier));
  if (request_.debug > 0 && request_.resumes()) {
    host_.console().Say(
        Format("Start:   {}, at {:.1f}%", request_.resume, 100 * earlier->fraction()));
  } else if (request_.debug > 0) {
    DescribeStart(*earlier, corpus, config.options, training.kept_outputs(), host_.console());
  }
  return training;
}

absl::Status Session::Train(Training& training) {
  Checkpoint state = training.state();
  const Config& config = StateOf(state).config;
  // From here on, a stop comes through Report, and the run is saved.
  const InterruptScope uninterrupted(nullptr);
  const bool pauses = host_.OnStart(state);
  state.notes() = request_.Notes();
  host_.SetAtStake(true);
  if (request_.debug > 0) {
    DescribeModel(config, training.task_name(), host_.console());
    outputs_.Describe();
  }
  CheckpointKeeper& checkpoints = outputs_.checkpoints();
  absl::Status status = training.Run(
      {.on_progress =
           [&](const Progress& progress) { return Report(progress, config.recipe.epochs); },
       .checkpoint_every = checkpoints.active() ? request_.checkpoint_every : 0,
       .on_checkpoint = [&](const Checkpoint& now) { checkpoints.SavePeriodic(now); }},
      pauses);
  if (absl::IsAborted(status)) status = absl::OkStatus();
  host_.console().EndBar();
  if (request_.debug > 0 && status.ok()) host_.DescribeRun(last_);
  if (!absl::IsCancelled(status)) return status;
  return checkpoints.Rescue(state, status, {.corpus = config.given.inputs.empty()});
}

absl::Status Session::Report(const Progress& progress, int64_t epochs) {
  last_ = progress;
  if (request_.debug > 1) host_.console().Show(progress, epochs);
  if (progress.validation_loss) {
    host_.console().Say(
        Format("Epoch {}: held-out loss {:#.5g}", progress.epoch, *progress.validation_loss));
  }
  outputs_.Log(progress);
  return host_.OnProgress(progress);
}

}  // namespace w2v
