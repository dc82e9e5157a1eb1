#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <absl/status/status.h>

#include "corpus/pieces.h"

namespace w2v {

// Gathers texts and lines of whole tokens into pieces.
class PieceWriter {
 public:
  // The sink must outlive it. Where lines are documents, no text or token can break its line.
  PieceWriter(std::string name, const PieceSink& sink, Cuts cuts, bool lines_are_documents = false)
      : name_(std::move(name)),
        sink_(sink),
        cuts_(cuts),
        lines_are_documents_(lines_are_documents) {}

  // A line ends after it.
  absl::Status AddText(std::string_view text);
  absl::Status AddToken(std::string_view token);
  absl::Status EndLine() { return AddWholeToken("\n"); }
  absl::Status AddEmptyLine() { return whole_tokens_ ? EndLine() : AddText(""); }
  // Tokens that are as AppendToken left them.
  absl::Status AddSpelledTokens(std::string_view tokens);
  absl::Status Flush();

 private:
  absl::Status AddWholeToken(std::string_view token);
  // Ends the piece if the bytes are of the other kind, or would not fit.
  absl::Status MakeRoom(bool whole_tokens, size_t bytes);

  std::string name_;
  const PieceSink& sink_;
  Cuts cuts_;
  bool lines_are_documents_;
  std::string buffer_;
  bool whole_tokens_ = false;
  uint64_t offset_ = 0;
};

// With spaces for its line ends.
std::string OnOneLine(std::string_view text);

// As a piece of whole tokens has it.
void AppendToken(std::string_view token, std::string& tokens);

}  // namespace w2v
