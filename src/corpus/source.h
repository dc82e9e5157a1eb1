#pragma once

#include <absl/status/statusor.h>

#include "corpus/inputs.h"
#include "corpus/whole_text.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

struct PhrasedText {
  WholeText whole;
  Phrases phrases;
  Oddities oddities;
};

bool JoinsPhrases(const Options& options, const Reading& reading);

// Joins the phrases that the reading or the options give, or else finds any that they ask for.
absl::StatusOr<PhrasedText> ReadWithPhrases(const Options& options, const Reading& reading,
                                            InputFacts& facts);

}  // namespace w2v
