#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>
#include <unicode/ucnv.h>

#include "base/byte_stream.h"

namespace w2v {

// Turns a stream into UTF-8. A byte that is invalid in its encoding comes out as one that is
// invalid in UTF-8 too, so that readers have one kind of bad text to deal with.
class Decoder {
 public:
  // A byte-order mark in `head` overrides `encoding`. Null if the text is UTF-8 already.
  static absl::StatusOr<std::unique_ptr<Decoder>> Open(std::string_view head,
                                                       const std::string& encoding);

  // As ByteStream::Fill.
  absl::StatusOr<size_t> Fill(ByteStream& source, std::span<char> buffer);

 private:
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::string_view unread_;
  bool source_ended_ = false;
  bool ended_ = false;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_begin_ = pivot_.data();
  UChar* pivot_end_ = pivot_.data();
};

}  // namespace w2v
