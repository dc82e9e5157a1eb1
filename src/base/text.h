#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace w2v {

// The whole of `text` as a number, whatever the locale.
template <class Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return number;
}

// Whether it is an integer of any size, spelled as Python would: no plus sign or leading zero.
inline bool IsInteger(std::string_view text) {
  if (text == "0") return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.front() != '0' &&
         std::ranges::all_of(text, [](char byte) { return byte >= '0' && byte <= '9'; });
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool IsLineEnd(char byte) { return byte == '\n' || byte == '\r'; }

// Without any of the bytes in `marks` at either end.
inline std::string_view Trim(std::string_view text, std::string_view marks) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(marks)));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

// The parts of `line` between runs of the bytes in `separators`. It stops at kMaxFields, which is
// more than a line of any of our files has, so that a huge line of prose takes little memory.
inline constexpr size_t kMaxFields = size_t{1} << 20;
std::vector<std::string_view> SplitFields(std::string_view line,
                                          std::string_view separators = " \t");

// The start of a text, up to its last LF. If it has none, up to its last CR, or else its last
// space.
inline std::string_view WholeLinesOf(std::string_view head) {
  for (const char* ends : {"\n", "\r", " \t"}) {
    if (const size_t end = head.find_last_of(ends); end != std::string_view::npos)
      return head.substr(0, end + 1);
  }
  return head.substr(0, 0);
}

// Walks over the lines that are not blank. Takes LF, CRLF and CR, and skips a byte-order mark.
class LineReader {
 public:
  explicit LineReader(std::string_view text);

  std::optional<std::string_view> Next();
  // From here on, a CR ends a line only before an LF or at the end of the text.
  void KeepLoneCrs() { lone_cr_ends_line_ = false; }
  // Of the last line returned, from 1.
  size_t number() const { return number_; }
  // The text after that line's end.
  std::string_view rest() const { return rest_; }

 private:
  void FindLineFeed() { line_feed_ = rest_.begin() + std::min(rest_.find('\n'), rest_.size()); }

  std::string_view rest_;
  const char* line_feed_ = nullptr;  // The next one, or the text's end.
  size_t number_ = 0;
  bool lone_cr_ends_line_ = true;
};

}  // namespace w2v
