#pragma once

#include <cstddef>

#include "w2v/phrases.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A table that makes the vocabulary's words with underscores, in at most so many passes. It stands
// in for the table that a version 1 checkpoint did not store.
Phrases GuessPhrases(const Vocabulary& vocabulary, size_t passes);

}  // namespace w2v
