#include "train/job.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/contents.h"

namespace w2v {

absl::StatusOr<std::unique_ptr<Job>> Job::Create(const Corpus& corpus, const Options& options,
                                                 size_t workers) {
  W2V_RETURN_IF_ERROR(Validate(options));
  if (std::ranges::all_of(corpus.contents().text.tokens(), &Token::starts_line)) {
    return Invalid(
        "no line of the corpus has two words of the vocabulary, so there is nothing to learn; "
        "put a sentence on each line, or lower -min-count");
  }
  if (corpus.contents().labels.has_value() == options.labels.empty()) {
    return Invalid("-labels must be given both when the corpus is read and when it is trained");
  }
  return WithThreads(options.threads, [&] {
    return options.loss == Loss::kMultiLabel ? MakeLabelJob(corpus, options)
                                             : MakeTextJob(corpus, options, workers);
  });
}

absl::StatusOr<Embeddings> Job::TakeEmbeddings() {
  const std::vector<WordId>& order = corpus.contents().word_of_id;
  W2V_ASSIGN_OR_RETURN(Matrix vectors,
                       WithThreads(options.threads, [&] { return model.TakeVectors(order); }));
  if (vectors.FirstNonFiniteRow()) return coordinator.Diverged();
  if (order.empty()) return Embeddings{corpus.vocabulary(), std::move(vectors)};
  std::vector<WordCount> words;
  words.reserve(order.size());
  for (const WordId word : order) words.push_back(corpus.vocabulary().entries()[word]);
  return Embeddings{Vocabulary(std::move(words)), std::move(vectors)};
}

}  // namespace w2v
