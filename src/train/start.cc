#include "train/start.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/contents.h"
#include "train/task.h"

namespace w2v {
namespace {

absl::Status CheckContinues(const RunState& earlier, const Corpus& corpus, const Options& options) {
  if (std::cmp_not_equal(earlier.model.layout.size, options.size)) {
    return Invalid("the earlier vectors have size {}, so -size cannot be {}",
                   earlier.model.layout.size, options.size);
  }
  const std::vector<WordId>& order = corpus.contents().output_order;
  for (size_t place = 0; place < earlier.vocabulary.size(); ++place) {
    const std::string& word = earlier.vocabulary.word(earlier.WordAt(place));
    if (place < corpus.vocabulary().size() &&
        corpus.vocabulary().word(order.empty() ? place : order[place]) == word)
      continue;
    return Invalid("the corpus was not read with the earlier words: '{}' is missing or moved",
                   word);
  }
  return absl::OkStatus();
}

absl::Status CheckSameKind(const Corpus& corpus, const Options& options) {
  if (corpus.contents().walks.has_value() == (options.walks > 0) &&
      corpus.contents().documents.has_value() == options.documents.has_value())
    return absl::OkStatus();
  return Invalid(
      "-walks and -documents must be given both when the corpus is read and when it is trained");
}

// The names of a table's rows. Null if they have none.
const Vocabulary* NamesOf(const Table& table, const RunState& state) {
  return std::holds_alternative<RunWords>(table.keys) ? &state.vocabulary
                                                      : std::get_if<Vocabulary>(&table.keys);
}

// N-grams that the earlier model lacked stood for zeros.
void TakeOverNgrams(const RunState& earlier, size_t floats, RunState& state) {
  const auto old = earlier.Subwords();
  Table& table = state.model.table(kNgrams);
  for (const auto [row, bucket] : std::views::enumerate(std::get<Buckets>(table.keys))) {
    if (const std::optional<uint32_t> from = old->index.RowOf(bucket)) {
      std::copy_n(old->rows[*from].data(), floats, table.rows[row].data());
    } else {
      std::fill_n(table.rows[row].data(), state.model.layout.size, 0.0F);
    }
  }
}

// For models that make their vectors from different rows.
absl::Status TakeOverVectors(const Checkpoint& earlier, RunState& state) {
  W2V_ASSIGN_OR_RETURN(const Embeddings old, earlier.Vectors());
  const auto subwords = state.Subwords();
  Matrix& inputs = state.model[kInputs];
  for (WordId place = 0; place < old.vocabulary.size(); ++place) {
    const std::span<float> own = inputs[state.WordAt(place)];
    if (subwords) {
      subwords->Decompose(old.vocabulary.word(place), old.vectors[place], own);
    } else {
      std::ranges::copy(old.vectors[place], own.begin());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Checkpoint> NewState(const Corpus& corpus, Config config, const RunState* earlier) {
  const Options& options = config.options;
  W2V_RETURN_IF_ERROR(CheckSameKind(corpus, options));
  if (earlier != nullptr) {
    W2V_RETURN_IF_ERROR(CheckContinues(*earlier, corpus, options));
  } else if (options.freeze) {
    return Invalid("-freeze 1 needs -init, whose vectors it holds");
  }
  config.FitSample(std::ranges::count_if(corpus.vocabulary().entries(), &WordCount::count));
  const auto create = [&] {
    return Model::Create(TaskKindOf(config).tables(corpus, config, earlier), LayoutFor(config),
                         options.initial, options.seed);
  };
  W2V_ASSIGN_OR_RETURN(Model model, WithThreads(options.threads, create));
  RunState state{.config = config,
                 .vocabulary = corpus.vocabulary(),
                 .output_order = corpus.contents().output_order,
                 .fingerprint = corpus.contents().fingerprint,
                 .rules = corpus.contents().rules,
                 .phrases = corpus.phrases(),
                 .key_type = corpus.contents().key_type,
                 .model = std::move(model)};
  if (const auto& documents = corpus.contents().documents) {
    state.document_key_type = documents->key_type();
    for (const auto [row, key] : std::views::enumerate(documents->keys().entries())) {
      if (key.count == 0) std::ranges::fill(state.model[kDocuments][row].first(options.size), 0);
    }
  }
  for (WordId word = 0; !config.recipe.trains_words && word < state.vocabulary.size(); ++word)
    std::ranges::fill(state.model[kInputs][word].first(options.size), 0);
  // Random values would pass for a trained vector. With subwords, the n-grams give a real one.
  if (config.loss().examples == Examples::kWindows && !config.recipe.ngrams) {
    for (const WordId word : corpus.contents().lone_words)
      std::ranges::fill(state.model[kInputs][word].first(options.size), 0);
  }
  if (earlier != nullptr && options.freeze) state.FreezeWords(earlier->vocabulary.size());
  return Checkpoint(std::move(state));
}

absl::StatusOr<bool> TakeOverRows(const Checkpoint& earlier, RunState& state) {
  const RunState& old = StateOf(earlier);
  const RowLayout& layout = state.model.layout;
  const bool same_loss = old.config.recipe.loss == state.config.recipe.loss;
  // Biases and the optimizer's state mean the same only where everything else does.
  const size_t floats = same_loss && old.model.layout == layout ? layout.floats() : layout.size;
  bool kept_outputs = false;
  for (const Table& from : old.model.tables) {
    const size_t index = state.model.IndexOf(from.name);
    if (index == state.model.tables.size() || (from.side == Side::kOutput && !same_loss)) continue;
    // Two corpora's documents are not the same for having the same number.
    if (from.name == kDocuments.name &&
        (old.document_key_type == KeyType::kRow || state.document_key_type == KeyType::kRow))
      continue;
    if (from.name == kInputs.name && !old.config.recipe.trains_words) continue;
    Table& to = state.model.tables[index];
    const Vocabulary* const old_names = NamesOf(from, old);
    if (old_names == nullptr || from.keys.index() != to.keys.index()) continue;
    for (WordId row = 0; row < old_names->size(); ++row) {
      if (const std::optional<WordId> same = NamesOf(to, state)->Find(old_names->word(row)))
        std::copy_n(from.rows[row].data(), floats, to.rows[*same].data());
    }
    kept_outputs |= from.side == Side::kOutput;
  }
  if (!old.config.recipe.trains_words) return kept_outputs;
  if (old.config.recipe.ngrams != state.config.recipe.ngrams) {
    W2V_RETURN_IF_ERROR(TakeOverVectors(earlier, state));
  } else if (state.config.recipe.ngrams) {
    TakeOverNgrams(old, floats, state);
  }
  return kept_outputs;
}

absl::Status PrepareToResume(const Corpus& corpus, const Config& config, RunState& stopped) {
  const auto fits = [](const TableShape& shape, const Table& table) {
    return shape.kind.name == table.name && shape.kind.side == table.side &&
           shape.rows == table.rows.rows();
  };
  W2V_RETURN_IF_ERROR(CheckSameKind(corpus, config.options));
  if (!corpus.contents().fingerprint.Matches(stopped.fingerprint) ||
      !std::ranges::equal(TaskKindOf(config).tables(corpus, config, &stopped), stopped.model.tables,
                          fits)) {
    return absl::FailedPreconditionError(
        Format("the corpus ({}){} has changed since the checkpoint; -init goes on with new text",
               DescribeInputs(config.options), corpus.contents().labels ? " or its -labels" : ""));
  }
  stopped.phrases = corpus.phrases();  // Version 1 did not store them.
  stopped.config = config;
  return absl::OkStatus();
}

}  // namespace w2v
