#pragma once

#include <cstdint>
#include <span>

#include "bridge.h"
#include "corpus/encoded_text.h"

namespace w2v::python {

// Sentences of any keys that a dict can hold, counted and kept in a scratch file.
class KeyedText {
 public:
  explicit KeyedText(const py::iterable& all) : text_(Read(all)) {}

  // `word_of_key` is in the order of `counts`. A negative number drops the key.
  absl::StatusOr<EncodedText> Encode(std::span<const int64_t> word_of_key) const;

  py::dict counts;  // In the order in which the keys first came.
  uint64_t sentences = 0;
  uint64_t tokens = 0;

 private:
  EncodedText Read(const py::iterable& all);

  EncodedText text_;  // Of the keys' places in `counts`.
};

}  // namespace w2v::python
