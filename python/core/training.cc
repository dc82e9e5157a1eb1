#include "app/session.h"
#include "app/summary.h"
#include "base/status.h"
#include "base/unicode.h"
#include "bridge.h"
#include "messages.h"
#include "space.h"

namespace w2v::python {
namespace {

// The start of a value's repr.
std::string Shown(py::handle value) {
  return Format("{:.60}", py::repr(value).cast<std::string>());
}

py::list TokensOf(py::handle sentence) {
  if (py::isinstance<py::list>(sentence)) return py::reinterpret_borrow<py::list>(sentence);
  if (py::isinstance<py::str>(sentence) || py::isinstance<py::bytes>(sentence))
    throw py::type_error("it must be a list of tokens, not one string; split it");
  auto items = py::hasattr(sentence, "tolist") ? sentence.attr("tolist")()
                                               : py::reinterpret_borrow<py::object>(sentence);
  if (!py::isinstance<py::iterable>(items)) {
    throw py::type_error(
        Format("it must be a list of tokens, not {}; drop the missing rows", Shown(items)));
  }
  return items;
}

// Calls `visit` with the items of each sentence. Now and then, it lets other threads and Ctrl-C in.
template <class Visit>
void ForEachSentence(const py::object& sentences, const Visit& visit) {
  size_t unbroken = 0;
  size_t index = 0;
  const auto at_sentence = [&](const std::exception& error) {
    return Format("the sentence at index {}: {}", index, error.what());
  };
  for (const py::handle given : sentences) {
    try {
      const py::list sentence = TokensOf(given);
      if (!visit(std::span(PySequence_Fast_ITEMS(sentence.ptr()), sentence.size()))) return;
      unbroken += 1 + sentence.size();
    } catch (const py::type_error& error) {
      throw py::type_error(at_sentence(error));
    } catch (const py::value_error& error) {
      throw py::value_error(at_sentence(error));
    }
    ++index;
    if (unbroken < size_t{1} << 18) continue;
    unbroken = 0;
    CheckSignals();
    const py::gil_scoped_release released;
  }
}

[[noreturn]] void RefuseToken(PyObject* token) {
  throw py::type_error(Format("the tokens must be all str or all int, not {} ({})", Shown(token),
                              Py_TYPE(token)->tp_name));
}

std::string_view TextOf(PyObject* token) {
  if (!PyUnicode_Check(token)) RefuseToken(token);
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(token, &size);
  if (text == nullptr) {
    if (PyErr_ExceptionMatches(PyExc_UnicodeError) == 0) throw py::error_already_set();
    PyErr_Clear();
    throw py::value_error(Format("the token {} has a surrogate, so it is not text", Shown(token)));
  }
  return {text, static_cast<size_t>(size)};
}

WordId IdOf(PyObject* token) {
  if (PyIndex_Check(token) == 0) RefuseToken(token);
  const Py_ssize_t id = PyNumber_AsSsize_t(token, nullptr);
  if (id == -1 && PyErr_Occurred() != nullptr) throw py::error_already_set();
  if (id < 0 || id >= INT32_MAX) {
    throw py::value_error(
        Format("ids are row numbers from 0, so {} is none; give it as str", Shown(token)));
  }
  return static_cast<WordId>(id);
}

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
    py::object sentences;
    std::optional<size_t> id_count;  // The fewest rows, if the sentences hold ids.
    std::optional<Checkpoint> earlier;
    py::object on_epoch;
    py::object console;
  };

  explicit PythonHost(Setup setup) : setup_(std::move(setup)) {}

  Console& console() override { return console_; }
  bool always_saves() const override { return false; }
  std::optional<Checkpoint> earlier() override { return setup_.earlier; }

  absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) override {
    W2V_RETURN_IF_ERROR(CheckCorpus(options));
    return setup_.id_count ? ReadIds(options, reading)
                           : Corpus::Read(options, WithText(std::move(reading)));
  }

  absl::Status CheckCorpus(const Options& options) const {
    if (options.inputs.empty() && setup_.sentences.is_none())
      return Invalid("no corpus; pass paths or sentences as the first argument");
    return absl::OkStatus();
  }

  Reading WithText(Reading reading) {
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

  std::string HowToResume(const std::string& path, Missing missing) const override {
    // A checkpoint never holds sentences. A run that lacks only its output needs none.
    const bool corpus = missing.corpus || (!setup_.sentences.is_none() && !missing.output);
    return Format("w2v_fast.train({}resume={:?}{})", corpus ? "the_same_corpus, " : "", path,
                  missing.output ? ", output=another_path" : "");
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
        status = sink(tokens);
        return status.ok();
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
    return Corpus::FromIds(sentences, rows, options.temp_dir, reading);
  }

  Setup setup_;
  PythonConsole console_{setup_.console, pending};
};

void CheckNames(const Settings& settings, const OptionTable& flags, std::string_view command) {
  for (const auto& [name, value] : settings) {
    if (FindOption(name, flags) == nullptr)
      throw py::type_error(UnknownKeyword(name, flags, command));
  }
}

Phrases FindPhrases(const Settings& settings, py::object sentences, py::object console) {
  Options options;
  options.phrases = 1;
  CheckNames(settings, PhraseOptions(options), "w2v-fast phrases");
  Check(Apply(settings, PhraseOptions(options)));
  PythonHost host(
      {std::move(sentences), std::nullopt, std::nullopt, py::none(), std::move(console)});
  Check(host.CheckCorpus(options));
  const absl::StatusOr<PhraseResult> result =
      host.pending.Run([&] { return MakePhrases(options, nullptr, host.WithText({})); });
  if (result.ok()) WarnOfOddities(result->oddities, host.console());
  host.pending.Raise();
  return Check(result).phrases;
}

Space TrainSpace(const Settings& settings, py::object sentences, std::optional<size_t> id_count,
                 const Space* earlier, py::object on_epoch, py::object console) {
  std::optional<Checkpoint> model;
  if (earlier != nullptr) {
    model = earlier->model
                ? *earlier->model
                : WithoutGil([&] { return Checkpoint::FromVectors(earlier->embeddings); });
  }
  PythonHost host({std::move(sentences), id_count, model, std::move(on_epoch), std::move(console)});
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
  const WhichVectors which = request.vectors.which;
  return {WithoutGil([&] { return model->Vectors(which); }), model, which,
          static_cast<int>(request.options.threads), request.options.temp_dir};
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
