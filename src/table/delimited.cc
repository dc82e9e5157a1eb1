#include "table/delimited.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "base/status.h"
#include "base/text.h"
#include "table/line_blocks.h"

namespace w2v {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// What may stand around a cell. The CR is that of CRLF.
bool IsPadding(char byte, const Dialect& dialect) {
  return (byte == ' ' || byte == '\t' || byte == '\r') && byte != dialect.separator &&
         byte != dialect.line_end;
}

bool EndsCell(char byte, const Dialect& dialect) {
  return byte == dialect.separator || byte == dialect.line_end;
}

struct Quoted {
  size_t close;  // The first quote that is not doubled, or kNowhere.
  size_t end;    // The first byte after it that is not padding, or the text's end.
  bool has_doubled_quotes;

  bool is_sound(std::string_view text, const Dialect& dialect) const {
    return close != kNowhere && (end == text.size() || EndsCell(text[end], dialect));
  }
};

Quoted ScanQuoted(std::string_view text, size_t open, const Dialect& dialect) {
  size_t close = text.find('"', open + 1);
  const size_t first = close;
  while (close < text.size() - 1 && text[close + 1] == '"') close = text.find('"', close + 2);
  size_t end = close == kNowhere ? text.size() : close + 1;
  while (end < text.size() && IsPadding(text[end], dialect)) ++end;
  return {close, end, close != first};
}

bool OpensCell(std::string_view text, size_t quote, const Dialect& dialect) {
  while (quote > 0 && IsPadding(text[quote - 1], dialect)) --quote;
  return quote == 0 || EndsCell(text[quote - 1], dialect);
}

}  // namespace

// It goes from quote to quote, which is much faster than splitting.
size_t EndOfRows(std::string_view text, const Dialect& dialect) {
  size_t end = 0;
  for (size_t at = 0;;) {
    const size_t quote = text.find('"', at);
    if (const size_t last = text.substr(at, quote - at).rfind(dialect.line_end); last != kNowhere)
      end = at + last + 1;
    if (quote == kNowhere) return end;
    at = quote + 1;
    if (!OpensCell(text, quote, dialect)) continue;
    const Quoted quoted = ScanQuoted(text, quote, dialect);
    if (quoted.end == text.size()) return end;
    if (quoted.is_sound(text, dialect) || dialect.quotes == Dialect::kStrict) at = quoted.end;
  }
}

absl::Status RowSplitter::Next() {
  fields_.clear();
  if (!unquoted_.empty()) unquoted_.clear();
  line_ = next_line_++;
  for (size_t line_end = EndOfLine(); at_ <= line_end; ++at_) {
    while (at_ < line_end && IsPadding(text_[at_], dialect_)) ++at_;
    if (at_ < line_end && text_[at_] == '"') {
      const Quoted quoted = ScanQuoted(text_, at_, dialect_);
      if (quoted.is_sound(text_, dialect_)) {
        const std::string_view inside = text_.substr(at_ + 1, quoted.close - at_ - 1);
        fields_.push_back({inside, true, quoted.has_doubled_quotes});
        at_ = quoted.end;
        if (at_ <= line_end) continue;
        next_line_ += CountLineEnds(inside, dialect_.line_end);
        line_end = EndOfLine();
        continue;
      }
      if (dialect_.quotes == Dialect::kStrict) {
        const std::string_view start = text_.substr(at_, line_end - at_);
        at_ = line_end + 1;
        return Invalid("the cell that starts '{:.30}' {}", start,
                       quoted.close == kNowhere
                           ? "has no closing quote"
                           : "goes on after its closing quote; a quote inside it must be doubled");
      }
    }
    std::string_view cell = text_.substr(at_, line_end - at_);
    cell = cell.substr(0, cell.find(dialect_.separator));
    at_ += cell.size();
    while (!cell.empty() && IsPadding(cell.back(), dialect_)) cell.remove_suffix(1);
    fields_.push_back({cell});
  }
  return absl::OkStatus();
}

std::string_view RowSplitter::Unquote(const Field& field) {
  // A key has quotes only if it needs them, and should not keep its spaces for that.
  const std::string_view text = Trim(field.text, " \t\r\n");
  if (!field.has_doubled_quotes) return text;
  return unquoted_.emplace_back(absl::StrReplaceAll({text.data(), text.size()}, {{"\"\"", "\""}}));
}

size_t RowSplitter::filled() const {
  size_t count = fields_.size();
  while (count > 0 && fields_[count - 1].text.empty()) --count;
  return count;
}

}  // namespace w2v
