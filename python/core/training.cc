#include <chrono>

#include "base/status.h"
#include "base/unicode.h"
#include "bridge.h"
#include "front/session.h"
#include "front/summary.h"
#include "space.h"

namespace w2v::python {
namespace {

// The first exception from Python code that a run calls. It waits here while the run winds down.
class Pending {
 public:
  // Takes the GIL for `call`.
  template <class Call>
  absl::Status Guard(const Call& call) {
    const py::gil_scoped_acquire gil;
    try {
      call();
    } catch (...) {
      if (!exception_) exception_ = std::current_exception();
    }
    return exception_ ? absl::CancelledError("stopped") : absl::OkStatus();
  }

  void Raise() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::exception_ptr exception_;
};

void CheckSignals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

// Calls `visit` with the items of each sentence. Now and then, it lets other threads and Ctrl-C in.
template <class Visit>
void ForEachSentence(const py::object& sentences, const Visit& visit) {
  size_t unbroken = 0;
  for (const py::handle given : sentences) {
    if (py::isinstance<py::str>(given) || py::isinstance<py::bytes>(given)) {
      throw py::type_error("each sentence must be a list of tokens, not one string; split it");
    }
    const bool array = !py::isinstance<py::list>(given) && py::hasattr(given, "tolist");
    const py::list sentence(array ? given.attr("tolist")()
                                  : py::reinterpret_borrow<py::object>(given));
    if (!visit(std::span(PySequence_Fast_ITEMS(sentence.ptr()), sentence.size()))) return;
    if ((unbroken += 1 + sentence.size()) < size_t{1} << 18) continue;
    unbroken = 0;
    CheckSignals();
    const py::gil_scoped_release released;
  }
}

std::string_view TextOf(PyObject* token) {
  if (!PyUnicode_Check(token)) {
    throw py::type_error(
        Format("the tokens must be all str or all int, not {}", Py_TYPE(token)->tp_name));
  }
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(token, &size);
  if (text == nullptr) throw py::error_already_set();
  return {text, static_cast<size_t>(size)};
}

WordId IdOf(PyObject* token) {
  const Py_ssize_t id = PyNumber_AsSsize_t(token, nullptr);
  if (id == -1 && PyErr_Occurred() != nullptr) throw py::error_already_set();
  if (id < 0 || id >= INT32_MAX) {
    throw py::value_error(Format("ids are row numbers from 0, so {} is none; give it as str", id));
  }
  return static_cast<WordId>(id);
}

class PythonFront : public Front, private Console {
 public:
  struct Setup {
    py::object sentences;
    std::optional<size_t> id_count;  // The fewest rows, if the sentences hold ids.
    std::optional<Checkpoint> earlier;
    py::object on_epoch;
    py::object console;
  };

  explicit PythonFront(Setup setup) : setup_(std::move(setup)) {}

  Console& console() override { return *this; }
  bool always_saves() const override { return false; }
  std::optional<Checkpoint> earlier() override { return setup_.earlier; }

  absl::StatusOr<Corpus> ReadCorpus(const Options& options, const Reading& given) override {
    return setup_.id_count ? ReadIds(options, given) : Corpus::Read(options, WithText(given));
  }

  Reading WithText(Reading reading) {
    reading.on_progress = [this] { return CheckSignalsSometimes(); };
    if (!setup_.sentences.is_none())
      reading.sentences = [this](const SentenceSink& sink) { return ReadWords(sink); };
    return reading;
  }

  absl::Status OnProgress(const Progress& progress) override {
    return pending.Guard([&] {
      CheckSignals();
      if (progress.ends_epoch && !setup_.on_epoch.is_none()) setup_.on_epoch(Progress(progress));
    });
  }

  Pending pending;

 private:
  absl::Status ReadWords(const SentenceSink& sink) {
    absl::Status status;
    std::vector<std::string_view> tokens;
    W2V_RETURN_IF_ERROR(pending.Guard([&] {
      ForEachSentence(setup_.sentences, [&](std::span<PyObject*> items) {
        tokens.resize(items.size());
        std::ranges::transform(items, tokens.begin(), TextOf);
        return (status = sink(tokens)).ok();
      });
    }));
    return status;
  }

  absl::StatusOr<Corpus> ReadIds(const Options& options, const Reading& reading) {
    const auto& known = reading.fixed_words ? reading.fixed_words : reading.old_words;
    size_t rows = std::max(setup_.id_count.value_or(0), known ? known->size() : 0);
    std::vector<std::vector<WordId>> sentences;
    W2V_RETURN_IF_ERROR(pending.Guard([&] {
      ForEachSentence(setup_.sentences, [&](std::span<PyObject*> items) {
        std::vector<WordId>& ids = sentences.emplace_back(items.size());
        std::ranges::transform(items, ids.begin(), IdOf);
        if (!ids.empty()) rows = std::max<size_t>(rows, std::ranges::max(ids) + 1);
        return true;
      });
    }));
    return Corpus::FromIds(sentences, rows, options.temp_dir);
  }

  // Taking the GIL from a busy thread takes milliseconds.
  absl::Status CheckSignalsSometimes() {
    const auto now = std::chrono::steady_clock::now();
    if (now - checked_at_ < std::chrono::milliseconds(100)) return absl::OkStatus();
    checked_at_ = now;
    return pending.Guard(CheckSignals);
  }

  void Warn(std::string_view problem) override {
    EndBar();
    pending.Guard([&] { setup_.console.attr("warn")(Printable(problem)); }).IgnoreError();
  }
  void Write(const std::string& text) override {
    pending.Guard([&] { setup_.console.attr("write")(text); }).IgnoreError();
  }
  int Columns() override {
    int columns = 0;
    pending.Guard([&] { columns = setup_.console.attr("columns")().cast<int>(); }).IgnoreError();
    return columns;
  }

  Setup setup_;
  std::chrono::steady_clock::time_point checked_at_ = std::chrono::steady_clock::now();
};

void CheckNames(const Settings& settings, const OptionTable& flags) {
  for (const auto& [name, value] : settings) {
    if (FindOption(name, flags) == nullptr)
      throw py::type_error(MessageOf(UnknownOption(name, flags)));
  }
}

Phrases FindPhrases(const Settings& settings, py::object sentences, py::object console) {
  Options options;
  options.phrases = 1;
  CheckNames(settings, PhraseOptions(options));
  Check(Apply(settings, PhraseOptions(options)));
  PythonFront front(
      {std::move(sentences), std::nullopt, std::nullopt, py::none(), std::move(console)});
  const absl::StatusOr<PhraseResult> result = [&] {
    const py::gil_scoped_release released;
    return MakePhrases(options, nullptr, front.WithText({}));
  }();
  if (result.ok()) WarnOfOddities(result->oddities, front.console());
  front.pending.Raise();
  return Check(result).phrases;
}

Space TrainSpace(const Settings& settings, py::object sentences, std::optional<size_t> id_count,
                 const Space* earlier, py::object on_epoch, py::object console) {
  std::optional<Checkpoint> model;
  if (earlier != nullptr) {
    model = earlier->model ? *earlier->model : Check(Checkpoint::FromVectors(earlier->embeddings));
  }
  PythonFront front(
      {std::move(sentences), id_count, model, std::move(on_epoch), std::move(console)});
  Session session(front);
  CheckNames(settings, session.flags());
  absl::StatusOr<std::optional<Checkpoint>> result = [&] {
    const py::gil_scoped_release released;
    return session.Run(settings);
  }();
  if (absl::IsCancelled(result.status()) && result.status().message() != "stopped") {
    front.console().Say(MessageOf(result.status()));  // It says where the checkpoint is.
  }
  front.pending.Raise();
  model = Check(std::move(result));
  return {Check(model->Vectors(session.which())), model, session.which(), session.threads()};
}

}  // namespace

void BindTraining(py::module_& module) {
  py::class_<Progress>(module, "Progress")
      .def_readonly("epoch", &Progress::epoch)
      .def_readonly("fraction", &Progress::fraction)
      .def_readonly("tokens", &Progress::tokens)
      .def_readonly("loss", &Progress::loss)
      .def_readonly("validation_loss", &Progress::validation_loss)
      .def_readonly("rate", &Progress::rate)
      .def_readonly("seconds", &Progress::seconds)
      .def("__repr__", [](const Progress& progress) {
        return Format("<Progress epoch={} loss={:.4g}>", progress.epoch, progress.loss);
      });
  module.def("train", TrainSpace);
  module.def("find_phrases", FindPhrases);
}

}  // namespace w2v::python
