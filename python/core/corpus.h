#pragma once

#include <string>
#include <vector>

#include "bridge.h"
#include "w2v/corpus.h"

namespace w2v::python {

// A corpus as Python has it. The module's _corpus.py tells the kinds apart.
struct Source {
  enum Kind { kPaths, kWords, kIntegers, kTexts, kFrame };

  // Lets a reading take its text from here. This and `pending` must outlive the result.
  Reading Fill(Reading reading, Pending& pending) const;
  // For kIntegers, where each id is the number of a row.
  absl::StatusOr<Corpus> ReadRows(size_t least_rows, const Options& options, const Reading& reading,
                                  Pending& pending) const;

  Kind kind;
  py::object data;  // An iterable, or for kFrame the function that OpenStream takes.
  std::vector<std::string> paths;
};

// Whether it is None, NaN or pandas' NA.
bool IsMissing(py::handle value);

}  // namespace w2v::python
