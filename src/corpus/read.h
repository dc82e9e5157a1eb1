#pragma once

#include <functional>

#include <absl/status/statusor.h>

#include "corpus/choose_words.h"
#include "corpus/pieces.h"
#include "w2v/corpus.h"

namespace w2v {

// For reading only a part of a text, with the vocabulary of the whole.
struct TextPart {
  // Returns the pieces to read, out of all the text's.
  std::function<PieceSource(PieceSource)> pieces;
  // Takes the place of SelectWords.
  WordSelector select;
};

// What Corpus::Read holds. `part` may be null.
absl::StatusOr<Corpus::Contents> ReadContents(const Options& options, const Reading& reading,
                                              const TextPart* part);

}  // namespace w2v
