// Training for the module w2v_fast.gensim, where gensim holds the model.

#include <algorithm>
#include <optional>
#include <utility>

#include <pybind11/numpy.h>

#include "base/status.h"
#include "bridge.h"
#include "corpus/contents.h"
#include "keyed_text.h"
#include "model/state.h"
#include "options/table.h"
#include "w2v/train.h"

namespace w2v::python {
namespace {

using Words = std::vector<std::pair<std::string, uint64_t>>;
using Numbers = py::array_t<int64_t, py::array::c_style | py::array::forcecast>;

// How many documents a model has, and the rows of each line's.
using Tags = std::optional<std::pair<size_t, std::vector<std::vector<WordId>>>>;

Corpus CorpusOf(const KeyedText& text, const Numbers& word_of_key, const Words& words,
                std::vector<double> keep_chances, std::vector<std::vector<uint32_t>> tree_paths,
                const Tags& tags) {
  std::vector<WordCount> entries;
  for (const auto& [word, count] : words) entries.push_back({word, count});
  const std::span<const int64_t> numbers(word_of_key.data(), word_of_key.size());
  std::optional<DocumentLines> documents;
  if (tags) {
    documents.emplace(NumberedKeys(tags->first), KeyType::kRow, text.LineEnds(numbers),
                      [&](size_t line) { return std::span(tags->second.at(line)); });
  }
  return Corpus({.vocabulary = Vocabulary(std::move(entries)),
                 .text = WithoutGil([&] { return text.Encode(numbers); }),
                 .documents = std::move(documents),
                 .keep_chances = std::move(keep_chances),
                 .tree_paths = std::move(tree_paths)});
}

// A run whose words, subsampling, tree and first values are all given. Call `start`, fill the
// rows, `train`, and read the rows back.
class SetUpRun {
 public:
  // The words are by falling count.
  SetUpRun(const KeyedText& text, const Numbers& word_of_key, const Words& words,
           std::vector<double> keep_chances, std::vector<std::vector<uint32_t>> tree_paths,
           const Tags& tags, const Settings& settings)
      : corpus_(CorpusOf(text, word_of_key, words, std::move(keep_chances), std::move(tree_paths),
                         tags)) {
    Check(Apply(settings, TrainingOptions(options_)));
  }

  bool CanLearn() const { return HasExamples(corpus_); }

  void Start() {
    trainer_ = WithoutGil([&] { return Trainer::Start(corpus_, options_); });
  }

  // A view that can be written to.
  py::array Rows(const std::string& table) {
    Matrix& rows = TableNamed(table).rows;
    return py::array_t<float>(std::vector<size_t>{rows.rows(), static_cast<size_t>(options_.size)},
                              std::vector{rows.stride() * sizeof(float), sizeof(float)},
                              rows[0].data(), py::cast(this));
  }

  Buckets BucketsInUse() { return std::get<Buckets>(TableNamed(std::string(kNgrams.name)).keys); }

  void Freeze(const std::string& table, std::vector<bool> frozen) {
    TableNamed(table).frozen = std::move(frozen);
  }

  // For each epoch, the tokens that subsampling kept and the mean loss.
  std::vector<std::pair<uint64_t, double>> Train() {
    std::vector<std::pair<uint64_t, double>> epochs;
    uint64_t before = 0;
    Pending pending;
    const auto on_progress = [&](const Progress& progress) {
      if (progress.ends_epoch) {
        epochs.emplace_back(progress.trained_tokens - before, progress.loss);
        before = progress.trained_tokens;
      }
      return pending.Guard(CheckSignals);
    };
    const absl::Status status = pending.Run([&] {
      const InterruptScope uninterrupted(nullptr);  // A stop comes through the reports.
      return trainer().Run({on_progress});
    });
    pending.Raise();
    Check(status);
    return epochs;
  }

 private:
  Trainer& trainer() {
    if (!trainer_) throw std::logic_error("the run has not started");
    return *trainer_;
  }

  Table& TableNamed(const std::string& name) {
    Checkpoint state = trainer().state();
    Model& model = StateOf(state).model;
    return model.tables.at(model.IndexOf(name));
  }

  Corpus corpus_;
  Options options_;
  std::optional<Trainer> trainer_;
};

}  // namespace

void BindGensim(py::module_& module) {
  py::class_<KeyedText>(module, "KeyedText")
      .def(py::init<const py::iterable&, bool>())
      .def_readonly("counts", &KeyedText::counts)
      .def_readonly("sentences", &KeyedText::sentences)
      .def_readonly("tokens", &KeyedText::tokens);
  py::class_<SetUpRun>(module, "SetUpRun")
      .def(py::init<const KeyedText&, const Numbers&, const Words&, std::vector<double>,
                    std::vector<std::vector<uint32_t>>, const Tags&, const Settings&>())
      .def("can_learn", &SetUpRun::CanLearn)
      .def("start", &SetUpRun::Start)
      .def("rows", &SetUpRun::Rows)
      .def("buckets", &SetUpRun::BucketsInUse)
      .def("freeze", &SetUpRun::Freeze)
      .def("train", &SetUpRun::Train);
}

}  // namespace w2v::python
