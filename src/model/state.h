#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "corpus/encoded_text.h"
#include "model/model.h"
#include "model/subwords.h"
#include "w2v/checkpoint.h"

namespace w2v {

// How far a run has come. Random numbers are keyed on this, so there is no generator to store.
struct Place {
  struct OfRank {
    uint64_t chunks = 0;
    Chunking work = {};
  };

  uint64_t chunks = 0;
  Chunking work = {};  // An epoch's. A resumed run with other items goes by `fraction`.
  uint64_t steps = 0;  // Counted only under -max-steps.
  uint64_t trained_items = 0;
  double fraction = 0;             // Exactly 1 when the run is finished.
  uint64_t lanes = 1;              // Of the epoch that is under way; see ChunkOrder.
  std::vector<OfRank> ranks = {};  // Under MPI, each rank's own place.

  // Whether it is part of the way through an epoch over so many items.
  bool IsInsideEpochOf(size_t items) const {
    return work.items == items && chunks % work.chunks() != 0;
  }
};

struct Checkpoint::Contents {
  Settings options = {};
  Settings defaults = {};  // For the options that were left empty.
  Settings notes = {};

  // These five are as in Corpus::Contents.
  Vocabulary vocabulary;
  std::vector<WordId> output_order = {};
  Fingerprint fingerprint = {};
  TextRules rules = {};
  std::optional<Phrases> phrases = {};

  std::vector<uint32_t> buckets = {};  // Of each of the model's n-gram rows.
  size_t frozen_words = 0;             // The first ones in the output's order.
  Place place = {};
  Model model;

  WordId WordAt(size_t place_in_output) const {
    return output_order.empty() ? place_in_output : output_order[place_in_output];
  }
};

Vocabulary WordsInOutputOrder(const Checkpoint::Contents& state);

// Null if the model has none.
std::shared_ptr<const Embeddings::Subwords> SubwordsOf(const Checkpoint& state);

// Of the matrices that a run with these options trains.
RowLayout LayoutFor(const Options& options);

}  // namespace w2v
