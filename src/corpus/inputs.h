#pragma once

#include "corpus/pieces.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

// What reading a corpus shows of it.
struct InputFacts {
  TableReport tables;
  bool has_text = false;       // And not only whole tokens.
  bool has_tokens = false;     // Whole ones.
  bool only_integers = false;  // By their type, and not just by their spelling.
  // With Options::documents, the key of each line. Empty if the lines are numbered.
  std::vector<std::string> document_keys;
  KeyType document_key_type = KeyType::kText;
};

// Visits each file of the inputs, or each member if it is an archive.
absl::Status ForEachInput(const Options& options, const Reading& reading,
                          const DocumentVisitor& visit);

// The inputs, or what the reading has in their place. Running it sets `facts`. `copy`, unless it is
// null, gets the text too. All the arguments must outlive the result.
PieceSource TextOf(const Options& options, const Reading& reading, InputFacts& facts,
                   const File* copy = nullptr);

}  // namespace w2v
