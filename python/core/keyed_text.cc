#include "keyed_text.h"

#include <array>
#include <ranges>
#include <vector>

#include "base/status.h"
#include "corpus/token_table.h"

namespace w2v::python {
namespace {

constexpr size_t kBufferTokens = size_t{1} << 16;

// Numbers keys in the order in which they first come.
class KeyNumbers {
 public:
  explicit KeyNumbers(const py::dict& places) : places_(places) {}

  // Each step fetches what the next will read, for a batch of keys at once.
  void Of(std::span<PyObject* const> keys, std::vector<size_t>& numbers) {
    constexpr size_t kBatch = 64;
    numbers.clear();
    for (const auto batch : keys | std::views::chunk(kBatch)) {
      std::array<std::pair<std::string_view, TokenTable::Key>, kBatch> texts;
      for (auto [key, text] : std::views::zip(batch, texts)) {
        if (!PyUnicode_CheckExact(key) || !PyUnicode_IS_COMPACT_ASCII(key)) continue;
        text.first = {static_cast<const char*>(PyUnicode_DATA(key)),
                      static_cast<size_t>(PyUnicode_GET_LENGTH(key))};
        text.second = TokenTable::KeyOf(text.first, text.first.size());
        known_.Prefetch(text.second.hash());
      }
      for (const auto [key, text] : std::views::zip(batch, texts)) {
        if (text.first.empty()) {
          numbers.push_back(LookUp(key));
          continue;
        }
        TokenTable::Entry& entry = known_.Find(text.first, text.second, text.second.hash());
        if (entry.occurrences++ == 0) entry.first = LookUp(key);
        numbers.push_back(entry.first);
      }
    }
  }

 private:
  size_t LookUp(py::handle key) {
    if (PyObject* const place = PyDict_GetItemWithError(places_.ptr(), key.ptr()))
      return PyLong_AsSize_t(place);
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    const size_t place = places_.size();
    places_[key] = place;
    return place;
  }

  const py::dict& places_;
  TokenTable known_;  // Plain strings, which it finds several times as fast as the dict.
};

}  // namespace

EncodedText KeyedText::Read(const py::iterable& all) {
  const File scratch = Check(File::Scratch(""));
  TokenWriter writer(scratch);
  std::vector<Token> buffer;
  std::vector<uint64_t> uses;
  KeyNumbers numbering(counts);
  std::vector<size_t> places;
  for (const py::handle given : all) {
    // A tuple, since hashing a key runs code that could change a list.
    const py::tuple sentence(py::reinterpret_borrow<py::object>(given));
    numbering.Of({PySequence_Fast_ITEMS(sentence.ptr()), sentence.size()}, places);
    for (bool first = true; const size_t place : places) {
      ++(place < uses.size() ? uses[place] : uses.emplace_back());
      buffer.emplace_back(place, std::exchange(first, false));
    }
    ++sentences;
    tokens += sentence.size();
    if (are_documents_) line_ends_.push_back(tokens);
    if (buffer.size() < kBufferTokens) continue;
    CheckSignals();
    WithoutGil([&] { return writer.Append(buffer); });
    buffer.clear();
  }
  Check(writer.Append(buffer));
  for (size_t place = 0; const py::handle key : py::list(counts)) counts[key] = uses[place++];
  return Check(writer.Finish());
}

std::vector<uint64_t> KeyedText::LineEnds(std::span<const int64_t> word_of_key) const {
  std::vector<uint64_t> ends;
  uint64_t kept = 0;
  for (uint64_t place = 0; const uint64_t end : line_ends_) {
    for (; place < end; ++place)
      kept += static_cast<uint64_t>(word_of_key[text_.tokens()[place].word()] >= 0);
    ends.push_back(kept);
  }
  return ends;
}

absl::StatusOr<EncodedText> KeyedText::Encode(std::span<const int64_t> word_of_key) const {
  W2V_ASSIGN_OR_RETURN(const File scratch, File::Scratch(""));
  TokenWriter writer(scratch);
  std::vector<Token> buffer;
  bool starts_line = false;
  for (const auto some : text_.tokens() | std::views::chunk(kBufferTokens)) {
    AllowInterrupt();
    buffer.clear();
    for (const Token token : some) {
      starts_line |= token.starts_line();
      if (const int64_t word = word_of_key[token.word()]; word >= 0)
        buffer.emplace_back(word, std::exchange(starts_line, false));
    }
    W2V_RETURN_IF_ERROR(writer.Append(buffer));
  }
  return writer.Finish();
}

}  // namespace w2v::python
