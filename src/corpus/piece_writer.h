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
  // The sink must outlive it.
  PieceWriter(std::string name, const PieceSink& sink, Cuts cuts)
      : name_(std::move(name)), sink_(sink), cuts_(cuts) {}

  // A line ends after it.
  absl::Status AddText(std::string_view text);
  absl::Status AddToken(std::string_view token);
  absl::Status EndLine() { return AddToken("\n"); }
  // Tokens that are as AppendToken left them.
  absl::Status AddSpelledTokens(std::string_view tokens);
  absl::Status Flush();

 private:
  // Ends the piece if the bytes are of the other kind, or would not fit.
  absl::Status MakeRoom(bool whole_tokens, size_t bytes);

  std::string name_;
  const PieceSink& sink_;
  Cuts cuts_;
  std::string buffer_;
  bool whole_tokens_ = false;
  uint64_t offset_ = 0;
};

// As a piece of whole tokens has it.
void AppendToken(std::string_view token, std::string& tokens);

}  // namespace w2v
