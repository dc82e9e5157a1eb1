#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/status.h"
#include "corpus/contents.h"
#include "sampling/stored_text.h"
#include "sampling/walk_source.h"
#include "train/task.h"
#include "train/window_worker.h"

namespace w2v {
namespace {

std::unique_ptr<Source> SourceOf(const Corpus& corpus, const Config& config) {
  if (const auto& walks = corpus.contents().walks)
    return std::make_unique<WalkSource>(corpus, *walks, config);
  return std::make_unique<StoredText>(corpus, config);
}

// Skip-gram or CBOW, with any of the losses that predict words.
class WindowTask : public Task {
 public:
  WindowTask(std::unique_ptr<Source> source, std::shared_ptr<const Lookups> lookups,
             const RunState& state, bool learns)
      : source_(std::move(source)),
        lookups_(std::move(lookups)),
        config_(state.config),
        state_(state),
        learns_(learns) {}

  std::string_view name() const override {
    const Recipe& recipe = config_.recipe;
    if (!config_.options.documents) return recipe.cbow ? "CBOW" : "skip-gram";
    return recipe.cbow ? "dm" : recipe.trains_words ? "dbow and skip-gram" : "dbow";
  }
  Chunking chunks() const override { return source_->chunks(); }

  RowNumbers Uses(const Model& model) const override {
    RowNumbers uses(model.tables.size());
    if (!learns_) return uses;
    const auto of = [&](const TableKind& kind) -> std::vector<double>& {
      std::vector<double>& numbers = uses[model.IndexOf(kind.name)];
      numbers.resize(model[kind].rows());
      return numbers;
    };
    const std::vector<double>& words = of(kInputs) = source_->Uses();
    if (lookups_->noise) of(kOutputs) = words;
    if (const auto& tree = lookups_->tree) {
      std::vector<double>& nodes = of(kNodes);
      for (const auto [word, count] : std::views::enumerate(words)) {
        for (const HuffmanTree::Turn turn : tree->Path(word)) nodes[turn / 2] += count;
      }
    }
    if (const auto& lists = lookups_->ngrams) {
      std::vector<double>& ngrams = of(kNgrams);
      for (const auto [word, count] : std::views::enumerate(words)) {
        for (const uint32_t row : (*lists)[word]) ngrams[row] += count;
      }
    }
    if (config_.options.documents) {
      const auto keys = std::get<Vocabulary>(model.table(kDocuments).keys).entries();
      std::ranges::transform(keys, of(kDocuments).begin(), &WordCount::count);
    }
    return uses;
  }

  // Predicting each word by its frequency alone is a far better start than an even guess.
  void StartBiases(Model& model) const override {
    const auto total = static_cast<double>(state_.vocabulary.total_count());
    for (const auto [word, entry] : std::views::enumerate(state_.vocabulary.entries())) {
      const auto count = static_cast<double>(std::max<uint64_t>(1, entry.count));
      model[kOutputs][word][model.layout.BiasColumn(Side::kOutput)] =
          static_cast<float>(std::log(count / total));
    }
  }

  std::unique_ptr<Worker> MakeWorker(Worker::Setup setup) const override {
    return std::make_unique<WindowWorker>(
        std::move(setup), *source_, *lookups_, config_,
        learns_ ? WindowWorker::kTrains : WindowWorker::kMeasures);
  }

  absl::StatusOr<std::unique_ptr<Task>> ForHeldOut(const Corpus& text) const override {
    return std::make_unique<WindowTask>(SourceOf(text, config_), lookups_, state_, false);
  }

 private:
  std::unique_ptr<Source> source_;
  std::shared_ptr<const Lookups> lookups_;
  const Config& config_;
  const RunState& state_;
  bool learns_;
};

// The most used come first, so that they are the ones that workers copy.
Buckets ChooseBuckets(const Corpus& corpus, const NgramRule& rule, double sample,
                      const RunState* earlier) {
  const Vocabulary& words = corpus.vocabulary();
  std::vector<double> uses = KeepChances(corpus, sample);
  for (const auto [use, entry] : std::views::zip(uses, words.entries()))
    use *= static_cast<double>(entry.count);
  Buckets buckets = BucketsInUse(words, uses, rule);
  if (earlier == nullptr || earlier->config.recipe.ngrams != rule) return buckets;
  const NgramIndex used(rule, buckets);
  std::ranges::copy_if(std::get<Buckets>(earlier->model.table(kNgrams).keys),
                       std::back_inserter(buckets),
                       [&](uint32_t bucket) { return !used.RowOf(bucket); });
  return buckets;
}

std::vector<TableShape> WindowTables(const Corpus& corpus, const Config& config,
                                     const RunState* earlier) {
  const Recipe& recipe = config.recipe;
  const size_t words = corpus.vocabulary().size();
  std::vector<TableShape> tables = {{kInputs, words}};
  if (recipe.negative > 0) tables.push_back({kOutputs, words});
  if (recipe.tree) tables.push_back({kNodes, words - 1, Numbered()});
  if (recipe.ngrams) {
    const Buckets buckets = ChooseBuckets(corpus, *recipe.ngrams, recipe.sample, earlier);
    tables.push_back({kNgrams, buckets.size(), buckets});
  }
  if (config.options.documents)
    tables.push_back({kDocuments, corpus.documents().size(), corpus.documents()});
  return tables;
}

absl::StatusOr<std::unique_ptr<Task>> MakeWindowTask(const Corpus& corpus, RunState& state) {
  const Config& config = state.config;
  const auto lookups = std::make_shared<Lookups>(state, corpus.contents().tree_paths);
  // A loss may refuse the vocabulary, and should do so before any worker starts.
  Updater updater(state.model.layout, false);
  W2V_RETURN_IF_ERROR(
      MakeLosses(lookups->PartsFor(config, ModelView(state.model), updater)).status());
  return std::make_unique<WindowTask>(SourceOf(corpus, config), lookups, state, true);
}

}  // namespace

TaskKind WindowTaskKind() { return {WindowTables, MakeWindowTask}; }

}  // namespace w2v
