#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include <absl/status/status.h>

#include "base/documents.h"
#include "w2v/corpus.h"

namespace w2v {

inline constexpr char kGivenTokenEnd = '\xFF';

// A stretch of a text that holds whole tokens: one thread's unit of work.
struct Piece {
  static constexpr size_t kMaxBytes = 2 * kMaxWordBytes;

  SharedBytes text;
  std::string file;
  uint64_t offset = 0;     // In the file's text.
  bool overlong = false;   // It is only the start of one token, which is to be skipped.
  bool ends_file = false;  // And so a line.
  // Each token is followed by kGivenTokenEnd, and each line by the token "\n".
  bool whole_tokens = false;
};

using PieceSink = std::function<absl::Status(Piece)>;
// Passes all the pieces of a text to its argument, in order.
using PieceSource = std::function<absl::Status(const PieceSink&)>;

// A piece ends after a space. With kBetweenWords, one that has none ends at a word boundary.
enum class Cuts { kAtSpaces, kBetweenWords };
Cuts CutsFor(Tokenize rule, TextRules rules);

// The cuts are the same whether the document is mapped or comes in blocks.
absl::Status CutDocument(const Document& document, const PieceSink& sink,
                         Cuts cuts = Cuts::kAtSpaces);
absl::Status CutText(SharedBytes text, const std::string& name, const PieceSink& sink, Cuts cuts);

}  // namespace w2v
