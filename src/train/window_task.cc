#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/status.h"
#include "corpus/contents.h"
#include "sampling/stored_text.h"
#include "train/task.h"
#include "train/window_worker.h"

namespace w2v {
namespace {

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

  std::string_view name() const override { return config_.options.cbow ? "CBOW" : "skip-gram"; }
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
    return std::make_unique<WindowWorker>(std::move(setup), *source_, *lookups_, config_, learns_);
  }

  absl::StatusOr<std::unique_ptr<Task>> ForHeldOut(const Corpus& text) const override {
    return std::make_unique<WindowTask>(std::make_unique<StoredText>(text, config_), lookups_,
                                        state_, false);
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
  return tables;
}

// Tuning gives the reason. Words are by falling count.
std::vector<float> RatesOf(std::span<const WordCount> words, const Config& config) {
  const Recipe& recipe = config.recipe;
  if (recipe.batched || recipe.ngrams) return {};
  const double most = std::max(1.0, config.tuning.most_rate_of_rare_words * recipe.usual_rate / recipe.first_rate);
  const double rare = config.options.cbow ? config.tuning.count_of_rare_words_in_cbow : config.tuning.count_of_rare_words;
  std::vector<float> rates;
  for (const auto& [word, count] : words) {
    const double rarity = rare / static_cast<double>(count + 1);
    rates.push_back(static_cast<float>(std::clamp(std::sqrt(std::sqrt(rarity)), 1.0, most)));
    if (rates.back() == static_cast<float>(most)) break;
  }
  return rates;
}

absl::StatusOr<std::unique_ptr<Task>> MakeWindowTask(const Corpus& corpus, RunState& state) {
  const Config& config = state.config;
  const auto words = state.vocabulary.entries();
  const auto lookups = std::make_shared<Lookups>();
  if (config.recipe.negative > 0)
    lookups->noise.emplace(words, config.options.noise, config.options.ns_exponent);
  const auto& paths = corpus.contents().tree_paths;
  if (config.recipe.tree) lookups->tree = paths.empty() ? HuffmanTree(words) : HuffmanTree(paths);
  if (const auto subwords = state.Subwords())
    lookups->ngrams.emplace(state.vocabulary, subwords->index);
  lookups->rates = RatesOf(words, config);
  // A loss may refuse the vocabulary, and should do so before any worker starts.
  Updater updater(state.model.layout, false);
  W2V_RETURN_IF_ERROR(
      MakeLosses(lookups->PartsFor(config, ModelView(state.model), updater)).status());
  return std::make_unique<WindowTask>(std::make_unique<StoredText>(corpus, config), lookups, state,
                                      true);
}

}  // namespace

TaskKind WindowTaskKind() { return {WindowTables, MakeWindowTask}; }

}  // namespace w2v
