#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "base/documents.h"
#include "table/rows.h"

namespace w2v {

// The longest row of a CSV or JSON Lines file.
inline constexpr size_t kMaxRowBytes = size_t{1} << 28;

// LF, unless a text's lines end in CR alone.
char LineEndOf(std::string_view head);
uint64_t CountLineEnds(std::string_view text, char line_end);

// Cuts a document into blocks of whole rows, without its byte-order mark.
class LineBlocks {
 public:
  // Where the last whole row of a text ends, or 0. The text starts with a row, and more follows it.
  using EndOfRows = std::function<size_t(std::string_view text)>;
  // Visits the rows of a block that starts on the given line. Threads call it at once.
  using Parse =
      std::function<absl::Status(std::string_view text, uint64_t line, const RowVisitor& visit)>;

  static absl::StatusOr<LineBlocks> Open(const Document& document);

  char line_end() const { return line_end_; }
  // So many of the bytes that are left, or fewer at the end. They are valid until the next call.
  absl::StatusOr<std::string_view> Peek(size_t bytes);
  // Passes over bytes that Peek has given.
  void Skip(size_t bytes);
  // Passes on the rest.
  absl::Status Cut(const std::shared_ptr<const TableInfo>& table, const EndOfRows& end_of_rows,
                   const Parse& parse, const BlockSink& sink);

 private:
  explicit LineBlocks(const Document& document);

  ByteStream* stream_;  // Null once all is read.
  SharedBytes unread_;
  char line_end_ = '\n';
  uint64_t line_ = 1;
};

}  // namespace w2v
