#include "table/line_blocks.h"

#include <ranges>
#include <utility>

#include "base/status.h"
#include "base/text.h"

namespace w2v {

char LineEndOf(std::string_view head) {
  // In a file of either kind, a quoted cell may hold the other.
  const size_t first = head.find_first_of("\r\n");
  const bool lone_cr = first != std::string_view::npos && head[first] == '\r' &&
                       CountLineEnds(head, '\n') < CountLineEnds(head, '\r');
  return lone_cr && !Trim(head.substr(first), "\r").starts_with('\n') ? '\r' : '\n';
}

uint64_t CountLineEnds(std::string_view text, char line_end) {
  uint64_t total = 0;
  // Sums of one byte fill a vector register, so this is several times as fast as std::count.
  constexpr size_t kRun = 240;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    uint8_t count = 0;
    for (size_t at = 0; at < kRun; ++at) count += static_cast<uint8_t>(text[at] == line_end);
    total += count;
  }
  return total + std::ranges::count(text, line_end);
}

LineBlocks::LineBlocks(const Document& document)
    : stream_(document.mapped != nullptr ? nullptr : &document.stream),
      unread_(document.mapped != nullptr ? *document.mapped : SharedBytes()) {}

absl::StatusOr<LineBlocks> LineBlocks::Open(const Document& document) {
  LineBlocks blocks(document);
  W2V_ASSIGN_OR_RETURN(const std::string_view head, blocks.Peek(RowBlock::kBytes));
  if (head.starts_with(kByteOrderMark)) blocks.Skip(kByteOrderMark.size());
  blocks.line_end_ = LineEndOf(head);
  return blocks;
}

absl::StatusOr<std::string_view> LineBlocks::Peek(size_t bytes) {
  if (stream_ != nullptr && unread_.bytes.size() < bytes) {
    // Earlier blocks may still use the old buffer. A few blocks share the new one.
    const size_t wanted = bytes + 4 * RowBlock::kBytes;
    std::string buffer;
    buffer.reserve(wanted + ByteStream::kBlockBytes);
    buffer += unread_.bytes;
    while (stream_ != nullptr && buffer.size() < wanted) {
      W2V_ASSIGN_OR_RETURN(const std::string_view more, stream_->Next());
      if (more.empty()) stream_ = nullptr;
      buffer += more;
    }
    unread_ = SharedBytes::Of(std::move(buffer));
  }
  AllowInterrupt();
  return unread_.bytes.substr(0, bytes);
}

void LineBlocks::Skip(size_t bytes) {
  line_ += CountLineEnds(unread_.bytes.substr(0, bytes), line_end_);
  unread_.bytes.remove_prefix(bytes);
}

absl::Status LineBlocks::Cut(const std::shared_ptr<const TableInfo>& table,
                             const EndOfRows& end_of_rows, const Parse& parse,
                             const BlockSink& sink) {
  const auto shared_parse = std::make_shared<const Parse>(parse);
  for (size_t wanted = RowBlock::kBytes;;) {
    W2V_ASSIGN_OR_RETURN(const std::string_view text, Peek(wanted));
    if (text.empty()) return absl::OkStatus();
    const size_t end = text.size() < wanted ? text.size() : end_of_rows(text);
    if (end == 0 && wanted >= kMaxRowBytes) {
      return Invalid("{}: the row is over {} MB long, or a quote in it is not closed",
                     table->Place(line_), kMaxRowBytes >> 20);
    }
    wanted = end == 0 ? 2 * wanted : RowBlock::kBytes;
    if (end == 0) continue;
    const SharedBytes block{text.substr(0, end), unread_.owner};
    W2V_RETURN_IF_ERROR(sink({table, [shared_parse, block, line = line_](const RowVisitor& visit) {
                                return (*shared_parse)(block.bytes, line, visit);
                              }}));
    Skip(end);
  }
}

}  // namespace w2v
