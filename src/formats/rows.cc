#include "formats/rows.h"

#include <algorithm>
#include <cstring>

#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"

namespace w2v {
namespace {

struct Shape {
  size_t rows = 0;
  size_t columns = 0;
};

constexpr auto kIsBlank = [](char byte) { return byte == ' ' || byte == '\t'; };

// Removes the first field from `text`, and returns it.
std::string_view TakeField(std::string_view& text) {
  const char* begin = std::ranges::find_if_not(text, kIsBlank);
  const char* end = std::find_if(begin, text.end(), kIsBlank);
  text = {end, text.end()};
  return {begin, end};
}

std::optional<Shape> ParseHeader(std::string_view line) {
  const auto rows = ParseNumber<size_t>(TakeField(line));
  const auto columns = ParseNumber<size_t>(TakeField(line));
  if (!rows || !columns || !TakeField(line).empty()) return std::nullopt;
  return Shape{*rows, *columns};
}

// Binary floats are almost never printable for the length of a row, and never also a number.
bool StartsAsText(LineReader lines, size_t columns) {
  std::string_view row = lines.Next().value_or("");
  TakeField(row);
  const auto is_printable = [](char byte) { return byte == '\t' || (byte >= ' ' && byte <= '~'); };
  if (row.size() / 2 < columns || !std::ranges::all_of(row, is_printable)) return false;
  const std::string_view first = TakeField(row);
  // Up to any decimal comma, so that the error for one names it.
  return ParseNumber<float>(first.substr(0, first.find(','))).has_value();
}

Rows FindTextRows(LineReader lines, size_t limit, bool with_words) {
  Rows found{.rows = {}, .text = true};
  for (std::optional<std::string_view> line; found.rows.size() < limit && (line = lines.Next());) {
    const std::string_view word = with_words ? TakeField(*line) : "";
    found.rows.push_back({word, *line, lines.number()});
  }
  if (!found.rows.empty()) found.columns = SplitFields(found.rows.front().values).size();
  return found;
}

// Leaves in `bytes` what is not a whole row.
Rows FindBinaryRows(std::string_view& bytes, size_t limit, size_t columns) {
  Rows found;
  while (true) {
    // Some programs end each row with a line break.
    bytes = {std::ranges::find_if_not(bytes, IsLineEnd), bytes.end()};
    const size_t space = bytes.find(' ');
    if (found.rows.size() == limit || space == std::string_view::npos ||
        (bytes.size() - space - 1) / sizeof(float) < columns) {
      return found;
    }
    found.rows.push_back(
        {bytes.substr(0, space), bytes.substr(space + 1, columns * sizeof(float))});
    bytes.remove_prefix(space + 1 + columns * sizeof(float));
  }
}

absl::Status WrongLength(const Row& row, size_t columns, const std::string& path) {
  return Invalid("{}, line {}: expected a word and {} numbers, found '{:.60}' and {}", path,
                 row.line, columns, row.word, SplitFields(row.values).size());
}

absl::Status ParseValues(const Row& row, std::span<float> values, const std::string& path) {
  const char* next = row.values.begin();
  const char* const end = row.values.end();
  for (float& value : values) {
    const char* const start = std::find_if_not(next, end, kIsBlank);
    const auto [stop, error] = std::from_chars(start, end, value);
    next = stop;
    if (error == std::errc() && (stop == end || kIsBlank(*stop))) continue;

    std::string_view rest(start, end);
    const std::string_view field = TakeField(rest);
    if (field.empty()) return WrongLength(row, values.size(), path);
    // A program that works in doubles may write a number too small for a float.
    if (std::abs(ParseNumber<double>(field).value_or(1)) >= 1) {
      return Invalid("{}, line {}: '{:.60}' is not a number", path, row.line, field);
    }
    value = 0;
  }
  return std::all_of(next, end, kIsBlank) ? absl::OkStatus()
                                          : WrongLength(row, values.size(), path);
}

}  // namespace

absl::StatusOr<Rows> FindRows(std::string_view bytes, size_t limit, const std::string& path) {
  LineReader lines(bytes);
  const std::optional<Shape> shape = ParseHeader(lines.Next().value_or(""));
  if (!shape) return FindTextRows(LineReader(bytes), limit, true);

  const bool limited = limit < shape->rows;
  if (!limited) limit = SIZE_MAX;
  const bool text = StartsAsText(lines, shape->columns);
  std::string_view left_over = text ? "" : lines.rest();
  Rows found =
      text ? FindTextRows(lines, limit, true) : FindBinaryRows(left_over, limit, shape->columns);
  found.columns = shape->columns;
  if (found.rows.size() == limit || (found.rows.size() == shape->rows && left_over.empty())) {
    return found;
  }
  return Invalid("{}: the header promises {} rows of {} numbers, but read as {} it has {}{}", path,
                 shape->rows, shape->columns, text ? "text" : "binary", found.rows.size(),
                 left_over.empty() ? "" : " and part of another");
}

Rows FindBareRows(std::string_view bytes, size_t limit) {
  return FindTextRows(LineReader(bytes), limit, false);
}

absl::StatusOr<Matrix> ReadValues(const Rows& rows, const std::string& path) {
  if (rows.rows.empty() || rows.columns == 0) return Invalid("{} holds no vectors", path);
  for (const Row& row : rows.rows) {
    if ((row.values.size() + 1) / 2 < rows.columns) return WrongLength(row, rows.columns, path);
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(rows.rows.size(), rows.columns));
  // Each block fills about a huge page, so that two threads seldom fault on the same one.
  const Chunking blocks{rows.rows.size(), DivideUp(size_t{1} << 19, vectors.stride())};
  const auto read_block = [&](size_t block) -> absl::StatusOr<bool> {
    for (size_t index = blocks[block].begin; index < blocks[block].end; ++index) {
      const Row& row = rows.rows[index];
      if (rows.text) {
        W2V_RETURN_IF_ERROR(ParseValues(row, vectors[index], path));
      } else {
        std::memcpy(vectors[index].data(), row.values.data(), row.values.size());
      }
      if (!AllFinite(vectors[index])) {
        return Invalid("{}: the vector of '{:.60}' holds NaN or an infinity", path, row.word);
      }
    }
    return true;
  };
  W2V_RETURN_IF_ERROR(MapInOrder(blocks.chunks(), read_block,
                                 [](size_t /*block*/, bool /*read*/) { return absl::OkStatus(); }));
  return vectors;
}

Vocabulary ReadWords(std::span<const Row> rows) {
  std::vector<WordCount> words(rows.size());
  tbb::parallel_for(size_t{0}, rows.size(),
                    [&](size_t row) { words[row].word = EscapeInvalid(rows[row].word); });
  return Vocabulary(std::move(words));
}

}  // namespace w2v
