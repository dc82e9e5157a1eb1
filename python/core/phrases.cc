#include "w2v/phrases.h"

#include <tuple>

#include "bridge.h"
#include "formats/word_list.h"

namespace w2v::python {
namespace {

using Entries = std::vector<std::tuple<std::string, std::string, size_t, double>>;

Phrases FromEntries(const Entries& entries) {
  std::vector<Phrase> phrases;
  for (const auto& [first, second, pass, score] : entries) {
    if (pass < 1 || pass > Phrases::kMaxPasses) throw py::value_error("a pass is from 1 to 16");
    phrases.push_back({first, second, pass, score});
  }
  return Phrases(std::move(phrases));
}

Entries EntriesOf(const Phrases& phrases) {
  Entries entries;
  for (const auto& [first, second, pass, score] : phrases.entries())
    entries.emplace_back(first, second, pass, score);
  return entries;
}

}  // namespace

void BindPhrases(py::module_& module) {
  py::class_<Phrases>(module, "Phrases")
      .def(py::init(&FromEntries))
      .def("entries", EntriesOf)
      .def("join", &Phrases::Join)
      .def("save", [](const Phrases& phrases, const std::string& path) {
        Check(CheckNotAWordList(path));
        OutputFile file = Check(OutputFile::Open(path));
        WithoutGil([&] { return phrases.Save(file); });
      });
  module.def("load_phrases", [](const std::string& path, const std::string& temp_dir) {
    return WithoutGil([&] { return Phrases::Load(path, temp_dir); });
  });
}

}  // namespace w2v::python
