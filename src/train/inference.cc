#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/contents.h"
#include "model/state.h"
#include "sampling/stored_text.h"
#include "train/window_worker.h"
#include "w2v/infer.h"

namespace w2v {
namespace {

// The tokens of one document at a time.
class DocumentSource : public Source {
 public:
  DocumentSource(const Subsampler& subsampler, uint64_t seed)
      : subsampler_(subsampler), seed_(seed) {}

  Chunking chunks() const override { return {tokens.size(), kMostTokensInChunk}; }
  std::vector<double> Uses() const override { return {}; }

  void Read(int64_t epoch, Chunking::Range items, Passage& passage) const override {
    TakeTokens(tokens, items, subsampler_, Random(seed_, Purpose::kSubsampling, epoch), 0, passage);
  }

  std::vector<Token> tokens;

 private:
  const Subsampler& subsampler_;
  uint64_t seed_;
};

// The model's rows, with one new document in place of its own.
absl::StatusOr<Model> WithOneDocument(const Model& trained) {
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create({{kDocuments, 1}}, trained.layout));
  std::ranges::fill(model[kDocuments][0].first(model.layout.size), 0);
  for (const Table& table : trained.tables) {
    if (table.name != kDocuments.name)
      model.tables.push_back(
          {table.name, table.side, {}, table.rows.Share(table.rows.rows(), table.rows.columns())});
  }
  return model;
}

// One thread's worker. All its random numbers start afresh with each document.
class Fitter {
 public:
  Fitter(const Model& trained, const Lookups& lookups, const Subsampler& subsampler,
         const Config& config)
      : recipe_(config.recipe),
        model_(WithOneDocument(trained).value()),
        blank_(std::from_range, model_[kDocuments][0]),
        source_(subsampler, config.options.seed),
        coordinator_({1, 1}, 1, config),
        worker_({coordinator_, ModelView(model_), static_cast<uint64_t>(config.options.seed)},
                source_, lookups, config, WindowWorker::kInfers) {}

  std::vector<Token>& tokens() { return source_.tokens; }

  void Fit(std::span<float> vector) {
    const std::span<float> row = model_[kDocuments][0];
    std::ranges::copy(blank_, row.begin());
    const Chunking work = source_.chunks();
    const auto steps = static_cast<double>(recipe_.epochs * work.chunks());
    double step = 0.5;
    for (int64_t epoch = 0; epoch < recipe_.epochs; ++epoch) {
      for (size_t chunk = 0; chunk < work.chunks(); ++chunk) {
        if (work.chunks() > 1) AllowInterrupt();
        const double rate = std::lerp(recipe_.first_rate, recipe_.last_rate, step++ / steps);
        worker_.Train({epoch, chunk, work, static_cast<float>(rate)});
      }
    }
    std::ranges::copy(row.first(vector.size()), vector.begin());
  }

 private:
  const Recipe& recipe_;
  Model model_;
  std::vector<float> blank_;
  DocumentSource source_;
  Coordinator coordinator_;  // A worker needs one, though it claims nothing here.
  WindowWorker worker_;
};

// The lines of each document.
struct LinesByDocument {
  explicit LinesByDocument(const DocumentLines& documents)
      : starts(documents.keys().size() + 1), lines(documents.lines()) {
    for (size_t line = 0; line < lines.size(); ++line) ++starts[documents.RowsOf(line).front()];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (size_t line = lines.size(); line-- > 0;)
      lines[--starts[documents.RowsOf(line).front()]] = line;
  }

  std::span<const size_t> operator[](size_t row) const {
    return std::span(lines).subspan(starts[row], starts[row + 1] - starts[row]);
  }

  std::vector<size_t> starts;
  std::vector<size_t> lines;
};

}  // namespace

struct Inference::Parts {
  Checkpoint model;
  Lookups lookups;
  Subsampler subsampler;
};

absl::StatusOr<Inference> Inference::Create(const Checkpoint& model) {
  const RunState& state = StateOf(model);
  if (!model.has_documents())
    return Invalid("the model has no documents; train it with -documents dbow or -documents dm");
  const auto lacks = [&](const TableKind& kind, size_t rows) {
    return !state.model.Has(kind) || state.model[kind].rows() != rows;
  };
  const Recipe& recipe = state.config.recipe;
  const size_t words = state.vocabulary.size();
  if ((recipe.negative > 0 && lacks(kOutputs, words)) || (recipe.tree && lacks(kNodes, words - 1)))
    return Invalid("the model lacks its output vectors");
  return Inference(std::make_shared<Parts>(
      model, Lookups(state, {}),
      Subsampler(KeepChances(state.vocabulary, state.config.recipe.sample))));
}

Options Inference::options() const {
  Options options = parts_->model.OptionsToContinue();
  options.min_alpha.reset();
  return options;
}

absl::StatusOr<Corpus> Inference::Read(const Options& options, Reading reading) const {
  const Reading known = parts_->model.ReadingToResume();
  reading.fixed_words = known.fixed_words;
  reading.phrases = known.phrases;
  reading.rules = known.rules;
  return Corpus::Read(options, reading);
}

absl::StatusOr<Embeddings> Inference::Infer(const Corpus& documents, const Options& options) const {
  const RunState& state = StateOf(parts_->model);
  const auto& lines = documents.contents().documents;
  if (!lines || documents.vocabulary().entries().data() != state.vocabulary.entries().data())
    return Invalid("the documents must come from Inference::Read");
  W2V_RETURN_IF_ERROR(Validate(options));
  Config config = state.config;
  config.options.max_steps = 0;
  config.recipe.epochs = options.iter.value_or(config.recipe.epochs);
  config.recipe.first_rate = options.alpha.value_or(config.recipe.first_rate);
  config.recipe.last_rate = std::min(config.recipe.last_rate, config.recipe.first_rate);

  W2V_ASSIGN_OR_RETURN(Matrix vectors,
                       Matrix::Zeros(lines->keys().size(), state.model.layout.size));
  const LinesByDocument lines_of(*lines);
  const std::span<const Token> text = documents.contents().text.tokens();
  tbb::enumerable_thread_specific<std::unique_ptr<Fitter>> fitters;
  const auto fit = [&](size_t row) {
    AllowInterrupt();
    std::unique_ptr<Fitter>& fitter = fitters.local();
    if (!fitter)
      fitter = std::make_unique<Fitter>(state.model, parts_->lookups, parts_->subsampler, config);
    fitter->tokens().clear();
    for (const size_t line : lines_of[row])
      fitter->tokens().append_range(
          text.first(lines->StartOf(line + 1)).subspan(lines->StartOf(line)));
    fitter->Fit(vectors[row]);
  };
  WithThreads(options.threads, [&] { tbb::parallel_for(size_t{0}, vectors.rows(), fit); });
  if (vectors.FirstNonFiniteRow())
    return absl::OutOfRangeError("a vector has diverged; lower -alpha");
  return Embeddings{lines->keys(), std::move(vectors), nullptr, lines->key_type()};
}

}  // namespace w2v
