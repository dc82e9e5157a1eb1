#include "corpus/pieces.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/status.h"
#include "base/unicode.h"
#include "corpus/segmenter.h"

namespace w2v {
namespace {

class Cutter {
 public:
  Cutter(const std::string& file, const PieceSink& sink, Cuts cuts)
      : file_(file), sink_(sink), cuts_(cuts) {}

  // Passes on what it can of `text`. Unless that is the `last`, some is left to come again.
  absl::Status Cut(SharedBytes& text, bool last) {
    while (true) {
      if (skipping_)
        cuts_ == Cuts::kAtSpaces ? SkipToSpace(text.bytes, last) : SkipWord(text.bytes, last);
      if (text.bytes.size() <= Piece::kMaxBytes) break;
      const std::string_view most = text.bytes.substr(0, Piece::kMaxBytes);
      size_t end = EndOfLastSpace(most);
      if (end == 0 && cuts_ == Cuts::kBetweenWords) end = segmenter().LastBoundary(most);
      skipping_ = end == 0;
      if (!skipping_ && text.bytes.substr(end - 1, 2) == "\r\n") ++end;
      W2V_RETURN_IF_ERROR(
          sink_({{text.bytes.substr(0, end), text.owner}, file_, offset_, skipping_}));
      Advance(text.bytes, end);
    }
    return last ? sink_({.text = text, .file = file_, .offset = offset_, .ends_file = true})
                : absl::OkStatus();
  }

 private:
  Segmenter& segmenter() { return segmenter_ ? *segmenter_ : segmenter_.emplace(); }

  void Advance(std::string_view& text, size_t bytes) {
    text.remove_prefix(bytes);
    offset_ += bytes;
  }

  void SkipToSpace(std::string_view& text, bool last) {
    constexpr size_t kLongestSpace = 3;
    const size_t end = FindSpace(text);
    skipping_ = end == std::string_view::npos;
    const size_t kept = last ? 0 : std::min(kLongestSpace, text.size());
    Advance(text, skipping_ ? text.size() - kept : end);
  }

  void SkipWord(std::string_view& text, bool last) {
    while (skipping_ && (last || text.size() > Piece::kMaxBytes)) {
      size_t end = segmenter().FirstBoundary(text.substr(0, Piece::kMaxBytes));
      skipping_ = text.size() > Piece::kMaxBytes && end + Segmenter::kMargin > Piece::kMaxBytes;
      // The word may go on. Look again from one of its letters or digits.
      if (skipping_) end = Piece::kMaxBytes - 2 * Segmenter::kMargin;
      const auto starts_letter = [](unsigned char byte) {
        return absl::ascii_isalnum(byte) || byte >= 0xC0;
      };
      for (size_t back = 0; skipping_ && back < Segmenter::kMargin && !starts_letter(text[end]);
           ++back)
        --end;
      Advance(text, end);
    }
  }

  const std::string& file_;
  const PieceSink& sink_;
  Cuts cuts_;
  std::optional<Segmenter> segmenter_;
  uint64_t offset_ = 0;
  bool skipping_ = false;  // To the end of an overlong token.
};

}  // namespace

Cuts CutsFor(Tokenize rule, TextRules rules) {
  return rule == Tokenize::kWords && !rules.as_version_1 ? Cuts::kBetweenWords : Cuts::kAtSpaces;
}

absl::Status CutText(SharedBytes text, const std::string& name, const PieceSink& sink, Cuts cuts) {
  return Cutter(name, sink, cuts).Cut(text, true);
}

absl::Status CutDocument(const Document& document, const PieceSink& sink, Cuts cuts) {
  if (document.mapped != nullptr) return CutText(*document.mapped, document.name, sink, cuts);
  Cutter cutter(document.name, sink, cuts);
  constexpr size_t kBufferBytes = 6 * Piece::kMaxBytes;
  std::string buffer;
  const auto cut_buffer = [&](bool last) {
    SharedBytes text = SharedBytes::Of(std::move(buffer));
    absl::Status status = cutter.Cut(text, last);
    buffer.clear();
    if (!last) buffer.reserve(kBufferBytes + ByteStream::kBlockBytes);
    buffer += text.bytes;
    return status;
  };
  W2V_RETURN_IF_ERROR(document.stream.ForEachBlock([&](std::string_view block) {
    buffer += block;
    return buffer.size() < kBufferBytes ? absl::OkStatus() : cut_buffer(false);
  }));
  return cut_buffer(true);
}

}  // namespace w2v
