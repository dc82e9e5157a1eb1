#include "train/text_job.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/status.h"
#include "corpus/contents.h"
#include "train/text_worker.h"

namespace w2v {
namespace {

// Predicting each word by its frequency alone is a far better start than an even guess.
void StartBiases(const Vocabulary& vocabulary, Model& model) {
  const auto total = static_cast<double>(vocabulary.total_count());
  for (size_t word = 0; const WordCount& entry : vocabulary.entries()) {
    const auto count = static_cast<double>(std::max<uint64_t>(1, entry.count));
    model.outputs[word++][model.layout.BiasColumn(Side::kOutput)] =
        static_cast<float>(std::log(count / total));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeTextJob(const Corpus& corpus, const Options& options,
                                                 size_t workers) {
  const Recipe recipe(options);
  const bool nce = recipe.loss == Loss::kNce;
  const size_t words = corpus.vocabulary().size();
  if (recipe.tree && words == 1) return Invalid("Huffman softmax needs at least two words");
  const Model::Shape shape{words, recipe.negative > 0 ? words : 0, recipe.tree ? words - 1 : 0};
  const RowLayout layout{static_cast<size_t>(options.size), nce ? 1U : 0U, recipe.optimizer};
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create(shape, layout, options.initial, options.seed));
  if (nce && options.initial == InitialValues::kSmall) StartBiases(corpus.vocabulary(), model);

  auto job = std::make_unique<TextJob>(corpus, options, std::move(model), workers);
  if (const size_t most = nce ? job->noise->MostDistinct() : job->noise_words;
      job->noise_words > most) {
    if (options.negative) {
      return Invalid(
          "-loss nce draws different noise words, and this vocabulary yields only {}; lower "
          "-negative",
          most);
    }
    job->noise_words = most;
  }
  return job;
}

TextJob::TextJob(const Corpus& corpus, const Options& options, Model model, size_t workers)
    : Job(corpus, options, std::move(model), corpus.contents().text.chunking()),
      subsampler(corpus.contents().text, corpus.vocabulary(), options),
      noise_words(static_cast<size_t>(recipe.negative)) {
  const auto words = corpus.vocabulary().entries();
  if (noise_words > 0) noise.emplace(words, options.noise, options.ns_exponent);
  if (recipe.tree) tree.emplace(words);
  if (workers > 1) PlanMerges(workers);
}

void TextJob::PlanMerges(size_t workers) {
  const Vocabulary& vocabulary = corpus.vocabulary();
  // The counts of -read-vocab may come from a text of another length.
  const double scale = static_cast<double>(recipe.epochs) * static_cast<double>(corpus.tokens()) /
                       static_cast<double>(vocabulary.total_count());
  std::vector<double> uses;
  for (WordId word = 0; const WordCount& entry : vocabulary.entries()) {
    uses.push_back(scale * static_cast<double>(entry.count) * subsampler.KeepChance(word++));
  }
  const size_t matrices = noise && tree ? 3 : 2;
  const MergePlan::Run run{std::reduce(uses.begin(), uses.end()), workers,
                           matrices * model.layout.floats() * sizeof(float)};
  word_plan = MergePlan(uses, run);
  if (!tree) return;

  std::vector<double> node_uses(tree->nodes());
  for (WordId word = 0; word < uses.size(); ++word) {
    for (const HuffmanTree::Turn turn : tree->Path(word)) node_uses[turn / 2] += uses[word];
  }
  node_plan = MergePlan(node_uses, run);
}

std::unique_ptr<Worker> TextJob::MakeWorker() { return std::make_unique<TextWorker>(*this); }

}  // namespace w2v
