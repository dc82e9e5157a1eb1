#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "corpus/encoded_text.h"
#include "model/cursor.h"
#include "model/model.h"
#include "model/subwords.h"
#include "options/config.h"
#include "w2v/checkpoint.h"

namespace w2v {

// All that a run needs to go on. A Checkpoint is a handle on one.
struct RunState {
  WordId WordAt(size_t place_in_output) const {
    return output_order.empty() ? place_in_output : output_order[place_in_output];
  }
  Vocabulary WordsInOutputOrder() const;
  // Null if the model has none.
  std::shared_ptr<const Embeddings::Subwords> Subwords() const;
  // The model's own. Checkpoint version 1 did not store them, so there they are inferred.
  std::optional<Phrases> PhrasesToJoin() const;
  // Freezes the first words in the output's order, and their n-grams.
  void FreezeWords(size_t count);

  Config config;
  Settings notes = {};

  // These six are as in Corpus::Contents.
  Vocabulary vocabulary;
  std::vector<WordId> output_order = {};
  Fingerprint fingerprint = {};
  TextRules rules = {};
  std::optional<Phrases> phrases = {};
  KeyType key_type = KeyType::kText;

  Cursor cursor = {};
  Model model;
  KeyType document_key_type = KeyType::kText;
};

RowLayout LayoutFor(const Config& config);

}  // namespace w2v
