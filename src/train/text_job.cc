#include "train/text_job.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <vector>

#include "base/status.h"
#include "corpus/contents.h"
#include "model/row_exchange.h"
#include "train/crew.h"
#include "train/text_worker.h"

namespace w2v {
namespace {

Chunking BestChunks(const Job::Setup& setup) {
  const Corpus::Contents& corpus = setup.corpus.contents();
  Chunking chunks = corpus.text.chunking();
  const auto shorten = [&](size_t most) {
    chunks.items_per_chunk = std::min(chunks.items_per_chunk, std::max<size_t>(32, most));
  };
  const size_t run = chunks.items * Recipe(setup.options).epochs;
  if (setup.in_lockstep()) {
    // The copies must fit in a core's cache, and the run must have enough rounds to learn in.
    shorten(std::min<size_t>(1024, run / 4096 / setup.workers));
  }
  // Several for each worker in a round, so that few wait at its end.
  if (corpus.team != nullptr)
    shorten(run / RowExchange::RoundsInRun(corpus.team->size()) / (8 * setup.workers));
  return chunks;
}

// Only the chunks that an epoch began with tell which of its tokens are done.
Chunking ChunksFor(const Job::Setup& setup) {
  const Chunking best = BestChunks(setup);
  const Place& place = setup.state.contents().place;
  return place.IsInsideEpochOf(best.items) ? place.work : best;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeTextJob(const Job::Setup& setup) {
  const Recipe recipe(setup.options);
  const bool nce = recipe.loss == Loss::kNce;
  if (recipe.tree && setup.corpus.vocabulary().size() == 1) {
    return Invalid("Huffman softmax needs at least two words");
  }
  auto job = std::make_unique<TextJob>(setup);
  if (const size_t most = nce ? job->noise->MostDistinct() : job->noise_words;
      job->noise_words > most) {
    const Settings& defaults = setup.state.contents().defaults;
    if (!std::ranges::contains(defaults, "negative", &Settings::value_type::first)) {
      return Invalid(
          "-loss nce draws different noise words, and this vocabulary yields only {}; lower "
          "-negative",
          most);
    }
    job->noise_words = most;
  }
  return job;
}

TextJob::TextJob(const Setup& setup)
    : Job(setup, ChunksFor(setup)),
      subsampler(corpus.contents().text, corpus.vocabulary(), options, work),
      noise_words(static_cast<size_t>(recipe.negative)) {
  has_stale_chunks = work != BestChunks(setup);
  const auto words = corpus.vocabulary().entries();
  if (noise_words > 0) noise.emplace(words, options.noise, options.ns_exponent);
  if (recipe.tree) tree.emplace(words);
  if (recipe.ngrams)
    ngrams.emplace(corpus.vocabulary(), NgramIndex(*recipe.ngrams, state.contents().buckets));
  if (ngrams && frozen() != nullptr) {
    frozen_ngrams.resize(model.ngrams.rows());
    for (WordId word = 0; word < words.size(); ++word) {
      for (const uint32_t row : (*ngrams)[word])
        frozen_ngrams[row] = frozen_ngrams[row] || (*frozen())[word];
    }
  }
  if (workers > 1 && !in_lockstep) PlanMerges();
}

// Predicting each word by its frequency alone is a far better start than an even guess.
void TextJob::StartBiases() {
  if (recipe.loss != Loss::kNce || options.initial != InitialValues::kSmall) return;
  const auto total = static_cast<double>(corpus.vocabulary().total_count());
  for (const auto [word, entry] : std::views::enumerate(corpus.vocabulary().entries())) {
    const auto count = static_cast<double>(std::max<uint64_t>(1, entry.count));
    model.outputs[word][model.layout.BiasColumn(Side::kOutput)] =
        static_cast<float>(std::log(count / total));
  }
}

std::array<std::vector<double>, Model::kMatrices> TextJob::Uses(size_t tokens) const {
  const Vocabulary& vocabulary = corpus.vocabulary();
  // After -init or -read-vocab, the vocabulary's counts are not those of this text.
  const bool own_counts = vocabulary.total_count() == corpus.tokens();
  const std::vector<uint64_t> counts = own_counts ? vocabulary.entries() |
                                                        std::views::transform(&WordCount::count) |
                                                        std::ranges::to<std::vector>()
                                                  : CountsInText(corpus);
  const double scale = static_cast<double>(recipe.epochs) * static_cast<double>(tokens) /
                       static_cast<double>(own_counts ? corpus.tokens() : work.items);
  std::vector<double> words;
  std::vector<double> nodes(model.nodes.rows());
  std::vector<double> ngram_rows(model.ngrams.rows());
  for (WordId word = 0; word < vocabulary.size(); ++word) {
    const double uses =
        words.emplace_back(scale * static_cast<double>(counts[word]) * subsampler.KeepChance(word));
    if (tree) {
      for (const HuffmanTree::Turn turn : tree->Path(word)) nodes[turn / 2] += uses;
    }
    if (ngrams) {
      for (const uint32_t row : (*ngrams)[word]) ngram_rows[row] += uses;
    }
  }
  return {words, noise ? words : std::vector<double>(), nodes, ngram_rows};
}

RowLoads TextJob::Loads() const {
  Options usual = options;
  usual.alpha.reset();
  const double step = recipe.first_rate / Recipe(usual).first_rate;
  RowLoads loads;
  for (const auto [of_matrix, uses] : std::views::zip(loads, Uses(corpus.tokens()))) {
    for (const double count : uses) of_matrix.push_back(static_cast<float>(step * count));
  }
  return loads;
}

void TextJob::PlanMerges() {
  const auto [words, outputs, nodes, ngram_rows] = Uses(work.items);
  const size_t matrices = (noise && tree ? 3 : 2) + (ngrams ? 1 : 0);
  const MergePlan::Run run{std::reduce(words.begin(), words.end()), workers,
                           matrices * model.layout.floats() * sizeof(float), recipe.batched,
                           recipe.epochs};
  plans = {MergePlan(words, Side::kInput, run), MergePlan(outputs, Side::kOutput, run),
           MergePlan(nodes, Side::kOutput, run), MergePlan(ngram_rows, Side::kInput, run)};
}

std::unique_ptr<Worker> TextJob::MakeWorker(const Routers& routers) {
  return std::make_unique<TextWorker>(*this,
                                      TextWorker::Pass{coordinator, subsampler, true, routers});
}

absl::StatusOr<double> TextJob::Measure(const Corpus& text,
                                        const std::function<absl::Status()>& go_on) {
  // Always epoch 0, so that every call draws the same windows and noise.
  Options once = options;
  once.iter = 1;
  once.max_steps = 0;
  Coordinator reader(text.contents().text.chunking(), once);
  const Subsampler sampler(text.contents().text, corpus.vocabulary(), options);
  const TextWorker::Pass pass{reader, sampler, false, {}};
  double loss = 0;
  const auto measure = [&] {
    WorkFreely(reader, recipe.threads, [&] { return std::make_unique<TextWorker>(*this, pass); });
  };
  W2V_RETURN_IF_ERROR(RunLeg(reader, recipe.threads, measure, [&](const Progress& progress) {
    loss = progress.loss;
    return progress.ends_epoch ? absl::OkStatus() : go_on();
  }));
  return loss;
}

}  // namespace w2v
