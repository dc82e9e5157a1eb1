#include "corpus/piece_writer.h"

#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"

namespace w2v {

std::string OnOneLine(std::string_view text) {
  std::string line(text);
  for (char& byte : line) byte = IsLineEnd(byte) ? ' ' : byte;
  return line;
}

void AppendToken(std::string_view token, std::string& tokens) {
  // One byte too many is enough for a token to be skipped.
  token = token.substr(0, kMaxWordBytes + 1);
  if (token.contains(kGivenTokenEnd)) [[unlikely]] {
    tokens += EscapeInvalid(token);
  } else {
    tokens += token;
  }
  tokens += kGivenTokenEnd;
}

absl::Status PieceWriter::MakeRoom(bool whole_tokens, size_t bytes) {
  if (whole_tokens != whole_tokens_ || buffer_.size() + bytes > Piece::kMaxBytes)
    W2V_RETURN_IF_ERROR(Flush());
  whole_tokens_ = whole_tokens;
  if (buffer_.empty()) buffer_.reserve(Piece::kMaxBytes);
  return absl::OkStatus();
}

absl::Status PieceWriter::AddText(std::string_view text) {
  W2V_RETURN_IF_ERROR(MakeRoom(false, text.size() + 1));
  lines_are_documents_ ? buffer_ += OnOneLine(text) : buffer_ += text;
  if (lines_are_documents_ || !text.ends_with('\n')) buffer_ += '\n';
  return absl::OkStatus();
}

absl::Status PieceWriter::AddToken(std::string_view token) {
  if (!lines_are_documents_ || std::ranges::none_of(token, IsLineEnd)) return AddWholeToken(token);
  return Trim(token, " \r\n").empty() ? absl::OkStatus() : AddWholeToken(OnOneLine(token));
}

absl::Status PieceWriter::AddWholeToken(std::string_view token) {
  const auto add = [&](std::string_view part) {
    W2V_RETURN_IF_ERROR(MakeRoom(true, part.size() + 1));
    AppendToken(part, buffer_);
    return absl::OkStatus();
  };
  if (token.size() <= kMaxWordBytes || cuts_ == Cuts::kAtSpaces) return add(token);
  // The words of a long token are kept. Each part is split again, so its length does not matter.
  const PieceSink add_part = [&](const Piece& part) {
    return part.overlong ? add(std::string(kMaxWordBytes + 1, 'x'))
                         : AddSpelledTokens(std::string(part.text.bytes) + kGivenTokenEnd);
  };
  return CutText({token, nullptr}, name_, add_part, cuts_);
}

absl::Status PieceWriter::AddSpelledTokens(std::string_view tokens) {
  W2V_RETURN_IF_ERROR(MakeRoom(true, tokens.size()));
  buffer_ += tokens;
  return absl::OkStatus();
}

absl::Status PieceWriter::Flush() {
  if (buffer_.empty()) return absl::OkStatus();
  const uint64_t start = std::exchange(offset_, offset_ + buffer_.size());
  // Many small tables would otherwise each hold a whole buffer.
  if (buffer_.size() < Piece::kMaxBytes / 8) buffer_.shrink_to_fit();
  const SharedBytes bytes = SharedBytes::Of(std::exchange(buffer_, {}));
  if (whole_tokens_)
    return sink_({.text = bytes, .file = name_, .offset = start, .whole_tokens = true});
  const PieceSink moved_on = [&](Piece piece) {
    piece.offset += start;
    return sink_(std::move(piece));
  };
  return CutText(bytes, name_, moved_on, cuts_);
}

}  // namespace w2v
