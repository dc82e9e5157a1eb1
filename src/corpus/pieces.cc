#include "corpus/pieces.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/unicode.h"

namespace w2v {
namespace {

class Cutter {
 public:
  Cutter(const std::string& file, const PieceSink& sink) : file_(file), sink_(sink) {}

  // Passes on what it can of `text`. Unless that is the `last`, some is left to come again.
  absl::Status Cut(SharedBytes& text, bool last) {
    const auto advance = [&](size_t bytes) {
      text.bytes.remove_prefix(bytes);
      offset_ += bytes;
    };
    while (true) {
      if (skipping_) {
        constexpr size_t kLongestSpace = 3;
        const size_t end = FindSpace(text.bytes);
        skipping_ = end == std::string_view::npos;
        const size_t kept = last ? 0 : std::min(kLongestSpace, text.bytes.size());
        advance(skipping_ ? text.bytes.size() - kept : end);
      }
      if (text.bytes.size() <= Piece::kMaxBytes) break;
      size_t end = EndOfLastSpace(text.bytes.substr(0, Piece::kMaxBytes));
      skipping_ = end == 0;
      if (!skipping_ && text.bytes.substr(end - 1, 2) == "\r\n") ++end;
      W2V_RETURN_IF_ERROR(
          sink_({{text.bytes.substr(0, end), text.owner}, file_, offset_, skipping_}));
      advance(end);
    }
    return last ? sink_({.text = text, .file = file_, .offset = offset_, .ends_file = true})
                : absl::OkStatus();
  }

 private:
  const std::string& file_;
  const PieceSink& sink_;
  uint64_t offset_ = 0;
  bool skipping_ = false;  // To the end of an overlong token.
};

}  // namespace

absl::Status CutDocument(const Document& document, const PieceSink& sink) {
  Cutter cutter(document.name, sink);
  if (document.mapped != nullptr) {
    SharedBytes whole = *document.mapped;
    return cutter.Cut(whole, true);
  }
  std::string buffer;
  const auto cut_buffer = [&](bool last) {
    SharedBytes text = SharedBytes::Of(std::move(buffer));
    absl::Status status = cutter.Cut(text, last);
    buffer = text.bytes;
    return status;
  };
  W2V_RETURN_IF_ERROR(document.stream.ForEachBlock([&](std::string_view block) {
    buffer += block;
    return buffer.size() < 6 * Piece::kMaxBytes ? absl::OkStatus() : cut_buffer(false);
  }));
  return cut_buffer(true);
}

absl::Status CutSentences(const Sentences& sentences, const PieceSink& sink) {
  std::string buffer;
  uint64_t offset = 0;
  const auto flush = [&] {
    const uint64_t start = std::exchange(offset, offset + buffer.size());
    return sink({SharedBytes::Of(std::exchange(buffer, {})), "the sentences", start});
  };
  const auto add = [&](std::string_view token) {
    // One byte too many is enough for a token to be skipped.
    buffer.append(token.substr(0, kMaxWordBytes + 1)).push_back(kGivenTokenEnd);
    return buffer.size() < Piece::kMaxBytes ? absl::OkStatus() : flush();
  };
  W2V_RETURN_IF_ERROR(sentences([&](std::span<const std::string_view> tokens) {
    for (const std::string_view token : tokens) W2V_RETURN_IF_ERROR(add(token));
    return add("\n");
  }));
  return flush();
}

}  // namespace w2v
