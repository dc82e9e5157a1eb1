#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bridge.h"
#include "corpus/encoded_text.h"

namespace w2v::python {

// Sentences of any keys that a dict can hold, counted and kept in a scratch file.
class KeyedText {
 public:
  KeyedText(const py::iterable& all, bool are_documents)
      : are_documents_(are_documents), text_(Read(all)) {}

  // `word_of_key` is in the order of `counts`. A negative number drops the key.
  absl::StatusOr<EncodedText> Encode(std::span<const int64_t> word_of_key) const;
  // For documents: the place in that text at which each ends.
  std::vector<uint64_t> LineEnds(std::span<const int64_t> word_of_key) const;

  py::dict counts;  // In the order in which the keys first came.
  uint64_t sentences = 0;
  uint64_t tokens = 0;

 private:
  EncodedText Read(const py::iterable& all);

  bool are_documents_;
  std::vector<uint64_t> line_ends_;
  EncodedText text_;  // Of the keys' places in `counts`.
};

}  // namespace w2v::python
