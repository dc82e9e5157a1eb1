#include <pybind11/numpy.h>

#include "app/session.h"
#include "app/summary.h"
#include "base/status.h"
#include "base/unicode.h"
#include "bridge.h"
#include "corpus.h"
#include "epochs.h"
#include "messages.h"
#include "space.h"

namespace w2v::python {
namespace {

// Hands messages to an object of the module's Console class.
class PythonConsole : public Console {
 public:
  PythonConsole(py::object console, Pending& pending)
      : console_(std::move(console)), pending_(pending) {}

  void Warn(std::string_view problem) override {
    EndBar();
    pending_.Guard([&] { console_.attr("warn")(Printable(InPythonsWords(problem))); })
        .IgnoreError();
  }

 private:
  void Write(const std::string& text) override {
    pending_.Guard([&] { console_.attr("write")(InPythonsWords(text)); }).IgnoreError();
  }
  int Columns() override {
    int columns = 0;
    pending_.Guard([&] { columns = console_.attr("columns")().cast<int>(); }).IgnoreError();
    return columns;
  }

  py::object console_;
  Pending& pending_;
};

class PythonHost : public Host {
 public:
  struct Setup {
    Source corpus;
    py::object console;
    std::optional<Source> held_out = {};
    std::optional<size_t> id_count = {};  // The fewest rows, if ids are rows.
    std::optional<Checkpoint> earlier = {};
    py::object on_epoch = py::none();
    bool has_callback = !on_epoch.is_none();
  };

  explicit PythonHost(Setup setup) : setup_(std::move(setup)) {}

  Console& console() override { return console_; }
  bool always_saves() const override { return false; }
  bool has_graph() const override { return setup_.corpus.is_graph; }
  std::optional<Checkpoint> earlier() override { return setup_.earlier; }

  absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) override {
    W2V_RETURN_IF_ERROR(CheckCorpus(options));
    // A run on rows can be resumed without its id_count.
    const bool rows = setup_.id_count || (reading.fixed_words && reading.key_type == KeyType::kRow);
    if (rows && setup_.corpus.kind == Source::kIntegers)
      return setup_.corpus.ReadRows(setup_.id_count.value_or(0), options, reading, pending);
    return Corpus::Read(options, WithText(std::move(reading)));
  }

  CorpusReader held_out() override {
    if (!setup_.held_out) return {};
    return [this, &source = *setup_.held_out](Options options, const Reading& reading) {
      options.inputs = source.paths;
      return Corpus::Read(options, source.Fill(reading, pending));
    };
  }

  absl::Status CheckCorpus(const Options& options) const {
    if (options.inputs.empty() && setup_.corpus.kind == Source::kPaths)
      return Invalid("no corpus; pass paths, sentences or a data frame as the first argument");
    return absl::OkStatus();
  }

  Reading WithText(Reading reading) { return setup_.corpus.Fill(std::move(reading), pending); }

  bool OnStart(const Checkpoint& state) override {
    losses_ = LossesOf(state);
    state_ = state;
    return setup_.has_callback;
  }

  absl::Status OnProgress(const Progress& progress) override {
    if (!state_) return absl::InternalError("the run has not started");
    if (progress.ends_epoch) losses_.push_back(progress.loss);
    NoteLosses(losses_, *state_);
    bool stops = false;
    W2V_RETURN_IF_ERROR(pending.Guard([&] {
      CheckSignals();
      if (progress.ends_epoch && setup_.has_callback)
        stops = CallOnEpoch(setup_.on_epoch, progress, *state_);
    }));
    return stops ? absl::AbortedError("ended early") : absl::OkStatus();
  }

  std::string HowToResume(const std::string& path, Missing missing) const override {
    // A checkpoint never holds sentences. A run that lacks only its output needs none.
    const bool corpus = missing.corpus || (setup_.corpus.kind != Source::kPaths && !missing.output);
    return Format("w2v_fast.train({}resume={:?}{})", corpus ? "the_same_corpus, " : "", path,
                  missing.output ? ", output=another_path" : "");
  }

  Pending pending;

 private:
  Setup setup_;
  std::optional<Checkpoint> state_;
  std::vector<double> losses_;
  PythonConsole console_{setup_.console, pending};
};

void CheckNames(const Settings& settings, const OptionTable& flags, std::string_view command) {
  for (const auto& [name, value] : settings) {
    if (FindOption(name, flags) == nullptr)
      throw py::type_error(UnknownKeyword(name, flags, command));
  }
}

Phrases FindPhrases(const Settings& settings, const Source& corpus, py::object console) {
  Options options;
  options.phrases = 1;
  CheckNames(settings, PhraseOptions(options), "w2v-fast phrases");
  Check(Apply(settings, PhraseOptions(options)));
  PythonHost host({corpus, std::move(console)});
  Check(host.CheckCorpus(options));
  const absl::StatusOr<PhraseResult> result =
      host.pending.Run([&] { return MakePhrases(options, nullptr, host.WithText({})); });
  if (result.ok()) WarnOfOddities(result->oddities, host.console());
  host.pending.Raise();
  return Check(result).phrases;
}

Space TrainSpace(const Settings& settings, const Source& corpus,
                 const std::optional<Source>& held_out, std::optional<size_t> id_count,
                 const Space* earlier, py::object on_epoch, py::object console) {
  std::optional<Checkpoint> model;
  if (earlier != nullptr) {
    model = earlier->model
                ? *earlier->model
                : WithoutGil([&] { return Checkpoint::FromVectors(earlier->embeddings); });
  }
  PythonHost host({corpus, std::move(console), held_out, id_count, model, std::move(on_epoch)});
  Session session(host);
  CheckNames(settings, session.flags(), "w2v-fast");
  absl::StatusOr<std::optional<Checkpoint>> result =
      host.pending.Run([&] { return session.Run(settings); });
  if (absl::IsCancelled(result.status()) && result.status().message() != "stopped") {
    host.console().Say(MessageOf(result.status()));  // It says where the checkpoint is.
  }
  host.pending.Raise();
  model = Check(std::move(result));
  if (!model) throw std::logic_error("a run that saves nothing by itself always trains");
  const Request& request = session.request();
  const WhichVectors which = model->has_documents() && request.vectors.which == WhichVectors::kInput
                                 ? WhichVectors::kDocuments
                                 : request.vectors.which;
  return {WithoutGil([&] { return model->Vectors(which); }), model, which,
          static_cast<int>(request.options.threads), request.options.temp_dir};
}

Space InferSpace(Space& space, const Settings& settings, const Source& corpus, py::object console) {
  if (!space.model) throw py::value_error("these vectors came without a model");
  if (!space.inference)
    space.inference = WithoutGil([&] { return Inference::Create(*space.model); });
  const Inference inference = *space.inference;
  Options options = inference.options();
  options.threads = space.threads;
  CheckNames(settings, InferenceOptions(options), "w2v-fast infer");
  Check(Apply(settings, InferenceOptions(options)));
  PythonHost host({corpus, std::move(console)});
  Check(host.CheckCorpus(options));
  absl::StatusOr<Embeddings> vectors = host.pending.Run([&]() -> absl::StatusOr<Embeddings> {
    W2V_ASSIGN_OR_RETURN(const Corpus documents, inference.Read(options, host.WithText({})));
    WarnOfOddities(documents.oddities(), host.console());
    return inference.Infer(documents, options);
  });
  host.pending.Raise();
  return {Check(std::move(vectors)), std::nullopt, WhichVectors::kInput, space.threads};
}

template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

void SetEdges(Source& source, const Array<WordId>& ends, const Array<float>& weights) {
  source.ends.assign(ends.data(), ends.data() + ends.size());
  source.weights.assign(weights.data(), weights.data() + weights.size());
}

}  // namespace

void BindTraining(py::module_& module) {
  py::class_<Source> source(module, "Source");
  py::enum_<Source::Kind>(source, "Kind")
      .value("PATHS", Source::kPaths)
      .value("WORDS", Source::kWords)
      .value("INTEGERS", Source::kIntegers)
      .value("TEXTS", Source::kTexts)
      .value("FRAME", Source::kFrame)
      .value("EDGES", Source::kEdges);
  source
      .def(py::init<Source::Kind, py::object, std::vector<std::string>, bool,
                    std::optional<std::vector<std::string>>, bool>())
      .def("set_edges", SetEdges);
  module.def("infer", InferSpace);
  module.def("is_missing", IsMissing);
  module.def("train", TrainSpace);
  module.def("find_phrases", FindPhrases);
}

}  // namespace w2v::python
