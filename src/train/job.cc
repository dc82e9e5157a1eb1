#include "train/job.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/status.h"
#include "base/team.h"
#include "corpus/contents.h"

namespace w2v {

absl::StatusOr<std::unique_ptr<Job>> Job::Create(const Setup& setup) {
  const Corpus::Contents& corpus = setup.corpus.contents();
  if (std::ranges::all_of(corpus.text.tokens(), &Token::starts_line)) {
    return Invalid(
        "no line of the corpus has two words of the vocabulary, so there is nothing to learn; "
        "put a sentence on each line, or lower -min-count");
  }
  if (corpus.labels.has_value() == setup.options.labels.empty()) {
    return Invalid("-labels must be given both when the corpus is read and when it is trained");
  }
  return WithThreads(setup.options.threads, [&] {
    return setup.options.loss == Loss::kMultiLabel ? MakeLabelJob(setup) : MakeTextJob(setup);
  });
}

Job::Job(const Setup& setup, const Chunking& work)
    : corpus(setup.corpus),
      options(setup.options),
      recipe(options),
      workers(setup.workers),
      in_lockstep(setup.in_lockstep()),
      work(work),
      state(setup.state),
      model(state.contents().model),
      coordinator(work, options, state.contents().place) {
  const Checkpoint::Contents& contents = state.contents();
  if (contents.frozen_words > 0) frozen_.resize(contents.vocabulary.size());
  for (size_t old = 0; old < contents.frozen_words; ++old) frozen_[contents.WordAt(old)] = true;
}

uint64_t Job::worker_seed() const {
  const Team* const team = corpus.contents().team;
  return options.seed + (team != nullptr ? uint64_t{team->rank()} << 40 : 0);
}

}  // namespace w2v
