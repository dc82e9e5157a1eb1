#include "keyed_text.h"

#include <ranges>
#include <vector>

#include "base/status.h"

namespace w2v::python {
namespace {

constexpr size_t kBufferTokens = size_t{1} << 16;

// The key's number in `places`, to which a new key is added.
size_t PlaceOf(py::handle key, const py::dict& places) {
  if (PyObject* const place = PyDict_GetItemWithError(places.ptr(), key.ptr()))
    return PyLong_AsSize_t(place);
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
  const size_t place = places.size();
  places[key] = place;
  return place;
}

}  // namespace

EncodedText KeyedText::Read(const py::iterable& all) {
  const File scratch = Check(File::Scratch(""));
  TokenWriter writer(scratch);
  std::vector<Token> buffer;
  std::vector<uint64_t> uses;
  for (const py::handle given : all) {
    // A tuple, since hashing a key runs code that could change a list.
    const py::tuple sentence(py::reinterpret_borrow<py::object>(given));
    for (bool first = true; const py::handle key : sentence) {
      const size_t place = PlaceOf(key, counts);
      ++(place < uses.size() ? uses[place] : uses.emplace_back());
      buffer.emplace_back(place, std::exchange(first, false));
    }
    ++sentences;
    tokens += sentence.size();
    if (buffer.size() < kBufferTokens) continue;
    CheckSignals();
    WithoutGil([&] { return writer.Append(buffer); });
    buffer.clear();
  }
  Check(writer.Append(buffer));
  for (size_t place = 0; const py::handle key : py::list(counts)) counts[key] = uses[place++];
  return Check(writer.Finish());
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
