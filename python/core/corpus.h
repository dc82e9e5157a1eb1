#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bridge.h"
#include "w2v/corpus.h"

namespace w2v::python {

// A corpus as Python has it. The module's _corpus.py tells the kinds apart.
struct Source {
  enum Kind { kPaths, kWords, kIntegers, kTexts, kFrame, kEdges };

  // Lets a reading take its text from here. This and `pending` must outlive the result.
  Reading Fill(Reading reading, Pending& pending) const;
  // For kIntegers, where each id is the number of a row.
  absl::StatusOr<Corpus> ReadRows(size_t least_rows, const Options& options, const Reading& reading,
                                  Pending& pending) const;

  Kind kind;
  py::object data;  // An iterable, or for kFrame the function that OpenStream takes.
  std::vector<std::string> paths;
  bool is_graph = false;
  // Of the documents, or of the nodes for kEdges.
  std::optional<std::vector<std::string>> keys = {};
  bool integer_keys = false;
  // These are for kEdges.
  std::vector<WordId> ends = {};
  std::vector<float> weights = {};
};

// Whether it is None, NaN or pandas' NA.
bool IsMissing(py::handle value);

}  // namespace w2v::python
