#include "train/job.h"

#include <algorithm>
#include <vector>

#include <absl/memory/memory.h>

#include "base/parallel.h"
#include "base/status.h"

namespace w2v {
namespace {

MergePlan PlanMerges(const Corpus& corpus, const Subsampler& subsampler, const Options& options,
                     size_t workers) {
  const Vocabulary& vocabulary = corpus.vocabulary();
  // The counts of -read-vocab may come from a text of another length.
  const double scale = static_cast<double>(options.iter) * static_cast<double>(corpus.tokens()) /
                       static_cast<double>(vocabulary.total_count());
  std::vector<double> uses;
  for (WordId word = 0; const WordCount& entry : vocabulary.entries()) {
    uses.push_back(scale * static_cast<double>(entry.count) * subsampler.KeepChance(word++));
  }
  return {uses, workers, static_cast<size_t>(options.size)};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> Job::Create(const Corpus& corpus, const Options& options,
                                                 size_t workers) {
  W2V_RETURN_IF_ERROR(Validate(options));
  if (std::ranges::all_of(corpus.text().tokens(), &Token::starts_line)) {
    return Invalid(
        "no line of the corpus has two words of the vocabulary, so there is nothing to learn; "
        "put a sentence on each line, or lower -min-count");
  }
  const Vocabulary& vocabulary = corpus.vocabulary();
  W2V_ASSIGN_OR_RETURN(Model model, WithThreads(options.ThreadCount(), [&] {
                         return Model::Create(vocabulary.size(), static_cast<size_t>(options.size),
                                              static_cast<uint64_t>(options.seed));
                       }));
  Subsampler subsampler(corpus.text(), vocabulary, options);
  MergePlan plan = PlanMerges(corpus, subsampler, options, workers);
  return absl::WrapUnique(new Job{options, vocabulary, std::move(subsampler),
                                  NoiseDistribution(vocabulary.entries(), options.ns_exponent),
                                  std::move(plan), std::move(model),
                                  Coordinator(corpus.text(), options)});
}

absl::StatusOr<Embeddings> Job::TakeEmbeddings() {
  Matrix vectors = std::move(model).TakeInputs();
  if (vectors.FirstNonFiniteRow()) return coordinator.Diverged();
  return Embeddings{vocabulary, std::move(vectors)};
}

}  // namespace w2v
