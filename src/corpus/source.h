#pragma once

#include <absl/status/statusor.h>

#include "corpus/pieces.h"
#include "corpus/whole_text.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

// The inputs, or the sentences. `copy`, unless it is null, gets the text too.
PieceSource TextOf(const Options& options, const Reading& reading, const File* copy = nullptr);

struct PhrasedText {
  WholeText whole;
  Phrases phrases;
  Oddities oddities;
};

bool JoinsPhrases(const Options& options, const Reading& reading);

// Joins the phrases that the reading or the options give, or else finds them.
absl::StatusOr<PhrasedText> ReadWithPhrases(const Options& options, const Reading& reading);

}  // namespace w2v
