#pragma once

#include <optional>
#include <vector>

#include "corpus/encoded_text.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

struct Corpus::Contents {
  // A tag for each token of the text.
  struct Labels {
    Vocabulary vocabulary;
    EncodedText text;
  };

  Vocabulary vocabulary;
  // With labels, an unknown word keeps its place, as the id one past the vocabulary's last.
  EncodedText text;
  EscapedWords escaped = {};
  std::optional<Labels> labels = {};
  // For a corpus of ids: the word that each became when they were sorted by count.
  std::vector<WordId> word_of_id = {};
};

}  // namespace w2v
