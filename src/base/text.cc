#include "base/text.h"

#include <algorithm>
#include <array>

namespace w2v {

std::vector<std::string_view> SplitFields(std::string_view line, std::string_view separators) {
  std::array<bool, 256> separates{};
  for (const unsigned char separator : separators) separates[separator] = true;
  const auto is_separator = [&](unsigned char byte) { return separates[byte]; };

  std::vector<std::string_view> fields;
  for (const char* end = line.begin();;) {
    const char* begin = std::find_if_not(end, line.end(), is_separator);
    if (begin == line.end() || fields.size() == kMaxFields) return fields;
    end = std::find_if(begin, line.end(), is_separator);
    fields.emplace_back(begin, end);
  }
}

LineReader::LineReader(std::string_view text) : rest_(text) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  FindLineFeed();
}

std::optional<std::string_view> LineReader::Next() {
  while (!rest_.empty()) {
    // Two searches for one byte are far faster than one for either.
    if (line_feed_ < rest_.begin()) FindLineFeed();
    std::string_view line(rest_.begin(), line_feed_);
    line = line.substr(0, lone_cr_ends_line_ ? line.find('\r') : line.find_last_not_of('\r') + 1);
    rest_.remove_prefix(line.size());
    if (!lone_cr_ends_line_) rest_ = {line_feed_, rest_.end()};
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
    ++number_;
    if (line.find_first_not_of(" \t") != std::string_view::npos) return line;
  }
  return std::nullopt;
}

}  // namespace w2v
