#include "base/text.h"

#include <algorithm>
#include <array>

#include "base/status.h"

namespace w2v {

using namespace std::string_view_literals;

std::vector<std::string_view> SplitFields(std::string_view line, std::string_view separators) {
  std::array<bool, 256> separates{};
  for (const unsigned char separator : separators) separates[separator] = true;
  const auto is_separator = [&](unsigned char byte) { return separates[byte]; };

  std::vector<std::string_view> fields;
  for (const char* end = line.begin();;) {
    const char* begin = std::find_if_not(end, line.end(), is_separator);
    if (begin == line.end()) return fields;
    end = std::find_if(begin, line.end(), is_separator);
    fields.emplace_back(begin, end);
  }
}

LineReader::LineReader(std::string_view text) : rest_(text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
}

std::optional<std::string_view> LineReader::Next() {
  while (!rest_.empty()) {
    const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, IsLineEnd));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
    ++number_;
    if (line.find_first_not_of(" \t") != std::string_view::npos) return line;
  }
  return std::nullopt;
}

absl::Status CheckPlainText(std::string_view bytes, const std::string& path) {
  struct Signature {
    size_t offset;
    std::string_view magic;
    std::string_view advice;
  };
  constexpr std::string_view kUtf16 = "is UTF-16; convert it with iconv -f UTF-16 -t UTF-8";
  constexpr std::array kSignatures = {
      Signature{0, "\x1F\x8B", "is compressed; unpack it with zcat"},
      Signature{0, "\x28\xB5\x2F\xFD", "is compressed; unpack it with zstdcat"},
      Signature{0, "\xFD\x37zXZ", "is compressed; unpack it with xzcat"},
      Signature{4, "1AY&SY", "is compressed; unpack it with bzcat"},
      Signature{0, "PK\x03\x04", "is a zip archive; unpack it with unzip"},
      Signature{257, "ustar\0"sv, "is a tar archive; unpack it with tar"},
      Signature{257, "ustar  \0"sv, "is a tar archive; unpack it with tar"},
      Signature{0, "\xFF\xFE", kUtf16},
      Signature{0, "\xFE\xFF", kUtf16},
  };
  for (const auto& [offset, magic, advice] : kSignatures) {
    if (bytes.substr(std::min(offset, bytes.size())).starts_with(magic)) {
      return Invalid("{} {}", path, advice);
    }
  }
  return absl::OkStatus();
}

}  // namespace w2v
