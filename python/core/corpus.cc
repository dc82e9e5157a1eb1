#include "corpus.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <pybind11/numpy.h>

#include "base/status.h"
#include "base/text.h"
#include "frames.h"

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
  if (py::isinstance<py::dict>(sentence))
    throw py::type_error("it must be a list of tokens, not a dict; pass rows as a data frame");
  auto items = py::hasattr(sentence, "tolist") ? sentence.attr("tolist")()
                                               : py::reinterpret_borrow<py::object>(sentence);
  if (!py::isinstance<py::iterable>(items)) {
    throw py::type_error(
        Format("it must be a list of tokens, not {}; drop the missing rows", Shown(items)));
  }
  return items;
}

// Calls `visit` with each item, for as long as it returns the amount of work that it did. Now and
// then, it lets other threads and Ctrl-C in.
template <class Visit>
void ForEachItem(const py::object& items, const char* noun, const Visit& visit) {
  size_t unbroken = 0;
  size_t index = 0;
  const auto at_item = [&](const std::exception& error) {
    return Format("the {} at index {}: {}", noun, index, error.what());
  };
  for (const py::handle item : items) {
    try {
      const std::optional<size_t> work = visit(item);
      if (!work) return;
      unbroken += 1 + *work;
    } catch (const py::type_error& error) {
      throw py::type_error(at_item(error));
    } catch (const py::value_error& error) {
      throw py::value_error(at_item(error));
    }
    ++index;
    if (unbroken < size_t{1} << 18) continue;
    unbroken = 0;
    CheckSignals();
    const py::gil_scoped_release released;
  }
}

std::span<PyObject*> ItemsOf(const py::list& list) {
  return {PySequence_Fast_ITEMS(list.ptr()), list.size()};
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

// The integers of a sentence, in decimal.
class IntegerTokens {
 public:
  // The result is valid until the next call.
  std::span<const std::string_view> Of(py::handle sentence) {
    const bool is_list = py::isinstance<py::list>(sentence);
    if (!is_list && py::isinstance<py::array>(sentence)) {
      // This is quicker than making an object of each number.
      if (const auto array = py::reinterpret_borrow<py::array>(sentence);
          array.ndim() == 1 && array.dtype().kind() == 'i') {
        const py::array_t<int64_t, py::array::c_style | py::array::forcecast> ids(array);
        Start(ids.size());
        for (const int64_t id : std::span(ids.data(), ids.size())) Add(id, true);
        return tokens_;
      }
    }
    const bool padded = !is_list && py::hasattr(sentence, "shape");
    const py::list items = TokensOf(sentence);
    Start(items.size());
    for (PyObject* const item : ItemsOf(items)) {
      if (PyIndex_Check(item) == 0) RefuseToken(item);
      int overflow = 0;
      const int64_t number = PyLong_AsLongLongAndOverflow(item, &overflow);
      if (number == -1 && PyErr_Occurred() != nullptr) throw py::error_already_set();
      if (overflow == 0) {
        Add(number, padded);
      } else {
        large_.emplace_back(py::int_(py::reinterpret_borrow<py::object>(item)));
        tokens_.push_back(TextOf(large_.back().ptr()));
      }
    }
    return tokens_;
  }

 private:
  static constexpr size_t kMostDigits = 20;

  void Start(size_t count) {
    tokens_.clear();
    large_.clear();
    digits_.resize(std::max(digits_.size(), kMostDigits * count));
  }

  void Add(int64_t number, bool padded) {
    if (padded && number < 0) return;
    char* const start = &digits_[kMostDigits * tokens_.size()];
    tokens_.emplace_back(start, std::to_chars(start, start + kMostDigits, number).ptr);
  }

  std::string digits_;
  std::vector<py::str> large_;
  std::vector<std::string_view> tokens_;
};

// `tokens_of` takes a sentence, and calls its second argument with the tokens.
template <class TokensOf>
absl::Status ReadSentences(const py::object& sentences, const TokensOf& tokens_of,
                           const SentenceSink& sink) {
  absl::Status status;
  ForEachItem(sentences, "sentence", [&](py::handle sentence) {
    size_t count = 0;
    tokens_of(sentence, [&](std::span<const std::string_view> tokens) {
      count = tokens.size();
      status = sink(tokens);
    });
    return status.ok() ? std::optional(count) : std::nullopt;
  });
  return status;
}

absl::Status ReadWords(const py::object& sentences, const SentenceSink& sink) {
  std::vector<std::string_view> tokens;
  const auto tokens_of = [&](py::handle sentence, const auto& use) {
    const py::list items = TokensOf(sentence);
    tokens.resize(items.size());
    std::ranges::transform(ItemsOf(items), tokens.begin(), TextOf);
    use(tokens);
  };
  return ReadSentences(sentences, tokens_of, sink);
}

absl::Status ReadIntegers(const py::object& sentences, const SentenceSink& sink) {
  IntegerTokens tokens;
  return ReadSentences(
      sentences, [&](py::handle sentence, const auto& use) { use(tokens.Of(sentence)); }, sink);
}

py::bytes BytesOfText(py::handle text) {
  if (py::isinstance<py::bytes>(text)) return py::reinterpret_borrow<py::bytes>(text);
  if (IsMissing(text)) return {};
  if (!py::isinstance<py::str>(text))
    throw py::type_error(Format("it must be a string, not {}", Shown(text)));
  // Asking the string for its UTF-8 would make it keep that copy.
  auto bytes = py::reinterpret_steal<py::object>(
      PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
  if (!bytes) throw py::error_already_set();
  return bytes;
}

absl::Status ReadTexts(const py::object& texts, const TextSink& sink) {
  absl::Status status;
  ForEachItem(texts, "text", [&](py::handle text) {
    const py::bytes bytes = BytesOfText(text);
    const std::string_view view(bytes);
    status = sink(view);
    return status.ok() ? std::optional(view.size() / 8) : std::nullopt;
  });
  return status;
}

// Returns a function that calls `read(data, sink)` with the GIL.
template <class Sink>
auto Guarded(absl::Status (*read)(const py::object&, const Sink&), const py::object& data,
             Pending& pending) {
  return [read, &data, &pending](const Sink& sink) {
    absl::Status status;
    W2V_RETURN_IF_ERROR(pending.Guard([&] { status = read(data, sink); }));
    return status;
  };
}

WordId RowOf(std::string_view id) {
  const std::optional<int32_t> row = ParseNumber<int32_t>(id);
  if (row && *row >= 0 && *row < INT32_MAX) return *row;
  throw py::value_error(Format("with id_count, ids are row numbers from 0, so {:.60} is none", id));
}

}  // namespace

bool IsMissing(py::handle value) {
  const std::string_view type = Py_TYPE(value.ptr())->tp_name;
  return value.is_none() || type.ends_with("NAType") ||
         (type.contains("float") && std::isnan(value.cast<double>()));
}

Reading Source::Fill(Reading reading, Pending& pending) const {
  if (kind == kWords) reading.sentences = Guarded(ReadWords, data, pending);
  if (kind == kTexts) reading.texts = Guarded(ReadTexts, data, pending);
  if (kind == kIntegers) {
    reading.sentences = Guarded(ReadIntegers, data, pending);
    reading.key_type = KeyType::kInteger;
  }
  if (kind == kFrame) {
    reading.frame = [this, &pending](const ColumnFilter& filter, ArrowArrayStream* stream) {
      return pending.Guard([&] { OpenStream(data, filter, stream); });
    };
  }
  const KeyType key_type = integer_keys ? KeyType::kInteger : KeyType::kText;
  if (kind == kEdges && keys) {
    std::vector<WordCount> nodes;
    for (const std::string& key : *keys) nodes.push_back({key});
    reading.edges = EdgeList{Vocabulary(std::move(nodes)), ends, weights};
    reading.key_type = key_type;
  } else {
    reading.document_keys = keys;
    reading.document_key_type = key_type;
  }
  return reading;
}

absl::StatusOr<Corpus> Source::ReadRows(size_t least_rows, const Options& options,
                                        const Reading& reading, Pending& pending) const {
  const auto& known = reading.fixed_words ? reading.fixed_words : reading.old_words;
  size_t rows = std::max(least_rows, known ? known->size() : 0);
  std::vector<std::vector<WordId>> sentences;
  const SentenceSink add = [&](std::span<const std::string_view> tokens) {
    std::vector<WordId>& ids = sentences.emplace_back(tokens.size());
    std::ranges::transform(tokens, ids.begin(), RowOf);
    if (!ids.empty()) rows = std::max<size_t>(rows, std::ranges::max(ids) + 1);
    return absl::OkStatus();
  };
  W2V_RETURN_IF_ERROR(Guarded(ReadIntegers, data, pending)(add));
  return Corpus::FromIds(sentences, rows, options.temp_dir, reading);
}

}  // namespace w2v::python
