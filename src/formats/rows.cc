#include "formats/rows.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "formats/text_row.h"

namespace w2v {
namespace {

struct Shape {
  size_t rows = 0;
  size_t columns = 0;
};

std::optional<Shape> ParseHeader(std::string_view line) {
  constexpr size_t kLongestHeader = 256;
  const auto fields = SplitFields(line.substr(0, kLongestHeader));
  if (fields.size() != 2) return std::nullopt;
  const auto rows = ParseNumber<size_t>(fields[0]);
  const auto columns = ParseNumber<size_t>(fields[1]);
  return rows && columns ? std::optional(Shape{*rows, *columns}) : std::nullopt;
}

// A CR can be part of a word, unless the file's first line ends with a CR alone.
LineReader RowLines(std::string_view bytes) {
  LineReader lines(bytes);
  LineReader probe = lines;
  const std::string_view first = probe.Next().value_or("");
  const std::string_view line_end(first.end(), first.empty() ? first.end() : probe.rest().begin());
  if (line_end != "\r" || NumbersAtEnd(first) == 0) lines.KeepLoneCrs();
  return lines;
}

// Binary floats are almost never printable for the length of a row, and never also a number.
bool StartsAsText(LineReader lines, size_t columns) {
  const auto is_text = [columns](const Row& row) {
    const auto is_printable = [](char byte) {
      return byte == '\t' || (byte >= ' ' && byte <= '~');
    };
    if (row.values.size() / 2 < columns || !std::ranges::all_of(row.values, is_printable))
      return false;
    // Up to any decimal comma, so that the error for one names it.
    const std::string_view first = WithFirstFieldAsWord(row).word;
    return ParseNumber<float>(first.substr(0, first.find(','))).has_value();
  };
  const std::string_view line = lines.Next().value_or("");
  return is_text(WithFirstFieldAsWord({"", line})) ||
         SplitRow(line, columns).transform(is_text).value_or(false);
}

Rows FindTextRows(LineReader lines, size_t limit, Rows::Kind kind) {
  Rows found{.rows = {}, .kind = kind};
  for (std::optional<std::string_view> line; found.rows.size() < limit && (line = lines.Next());) {
    found.rows.push_back({"", *line, lines.number()});
    if (found.rows.size() % 1024 == 0) AllowInterrupt();
  }
  return found;
}

// With no header, it is what most of the first rows have, since a word may end in a number.
size_t GuessColumns(LineReader lines) {
  constexpr size_t kRowsAsked = 16;
  const Rows first = FindTextRows(lines, kRowsAsked, Rows::kWordAndNumbers);
  if (first.rows.empty()) return 0;
  const auto counts = first.rows | std::views::transform(&Row::values) |
                      std::views::transform(NumbersAtEnd) | std::ranges::to<std::vector>();
  const size_t usual =
      std::ranges::max(counts, {}, [&](size_t count) { return std::ranges::count(counts, count); });
  // Without any, the error should name the first field that is not a number.
  return usual > 0 ? usual : SplitFields(first.rows.front().values).size() - 1;
}

// Leaves in `bytes` what is not a whole row. Some programs end each row with `line_end`.
Rows FindBinaryRows(std::string_view& bytes, size_t limit, size_t columns,
                    std::string_view line_end) {
  Rows found;
  while (true) {
    bytes.remove_prefix(std::min(bytes.size(), bytes.find_first_not_of(line_end)));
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

absl::Status ReadRow(const Rows& rows, Row& row, std::span<float> values, const std::string& path) {
  if (rows.kind == Rows::kWordAndNumbers) {
    W2V_RETURN_IF_ERROR(ParseWordAndNumbers(row, values, path));
  } else if (rows.kind == Rows::kNumbers) {
    W2V_RETURN_IF_ERROR(ParseNumbers(row, values, path));
  } else if (rows.decode != nullptr) {
    rows.decode(row.values.begin(), rows.step, values);
  } else {
    std::memcpy(values.data(), row.values.data(), values.size_bytes());
  }
  if (AllFinite(values)) return absl::OkStatus();
  return Invalid("{}: the vector of '{:.60}' holds NaN or an infinity", path, row.word);
}

}  // namespace

bool HasHeader(std::string_view bytes) {
  return ParseHeader(LineReader(bytes).Next().value_or("")).has_value();
}

bool StartsWithNumberCell(std::string_view bytes) {
  const std::string_view line = RowLines(bytes).Next().value_or("");
  const auto is_number = [](std::string_view cell) {
    return ParseNumber<double>(Trim(cell, " ")).has_value();
  };
  const auto cells = SplitFields(line.substr(0, 256), "\t");
  return !cells.empty() && std::ranges::all_of(cells | std::views::take(2), is_number);
}

absl::StatusOr<Rows> FindRows(std::string_view bytes, size_t limit, const std::string& path) {
  LineReader lines = RowLines(bytes);
  const LineReader from_start = lines;
  const std::string_view header = lines.Next().value_or("");
  const std::optional<Shape> shape = ParseHeader(header);
  if (!shape) {
    Rows found = FindTextRows(from_start, limit, Rows::kWordAndNumbers);
    found.columns = GuessColumns(from_start);
    return found;
  }

  const bool limited = limit < shape->rows;
  // One row too many shows that the header is wrong, however long the file is.
  if (!limited) limit = std::max(shape->rows, shape->rows + 1);
  const bool text = StartsAsText(lines, shape->columns);
  const bool has_crs = std::string_view(header.end(), bytes.end()).starts_with('\r');
  std::string_view left_over = text ? "" : lines.rest();
  Rows found = text ? FindTextRows(lines, limit, Rows::kWordAndNumbers)
                    : FindBinaryRows(left_over, limit, shape->columns, has_crs ? "\r\n" : "\n");
  found.columns = shape->columns;
  if (limited ? found.rows.size() == limit : found.rows.size() == shape->rows && left_over.empty())
    return found;
  const std::string count =
      found.rows.size() == limit
          ? "more"
          : Format("{}{}", found.rows.size(), left_over.empty() ? "" : " and part of another");
  return Invalid("{}: the header promises {} rows of {} numbers, but read as {} it has {}", path,
                 shape->rows, shape->columns, text ? "text" : "binary", count);
}

Rows FindBareRows(std::string_view bytes) {
  Rows found = FindTextRows(LineReader(bytes), SIZE_MAX, Rows::kNumbers);
  if (!found.rows.empty()) found.columns = SplitFields(found.rows.front().values).size();
  return found;
}

absl::StatusOr<Embeddings> ReadRows(Rows rows, const std::string& path) {
  if (rows.rows.empty() || rows.columns == 0) return Invalid("{} holds no vectors", path);
  const auto too_short = [&](const Row& row) { return (row.values.size() + 1) / 2 < rows.columns; };
  if (const auto row = std::ranges::find_if(rows.rows, too_short); row != rows.rows.end()) {
    // A fault in the first row says more.
    std::vector<float> first(row == rows.rows.begin() ? 0 : rows.columns);
    if (!first.empty()) W2V_RETURN_IF_ERROR(ReadRow(rows, rows.rows.front(), first, path));
    return WrongLength(rows.kind == Rows::kWordAndNumbers ? WithFirstFieldAsWord(*row) : *row,
                       rows.columns, path);
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(rows.rows.size(), rows.columns));
  // Each block fills about a huge page, so that two threads seldom fault on the same one.
  const Chunking blocks{rows.rows.size(), DivideUp(size_t{1} << 19, vectors.stride())};
  const auto read_block = [&](size_t block) -> absl::StatusOr<bool> {
    for (size_t index = blocks[block].begin; index < blocks[block].end; ++index)
      W2V_RETURN_IF_ERROR(ReadRow(rows, rows.rows[index], vectors[index], path));
    return true;
  };
  W2V_RETURN_IF_ERROR(MapInOrder(blocks.chunks(), read_block,
                                 [](size_t /*block*/, bool /*read*/) { return absl::OkStatus(); }));
  return Embeddings{ReadWords(rows.rows), std::move(vectors)};
}

Vocabulary ReadWords(std::span<const Row> rows) {
  std::vector<WordCount> words(rows.size());
  tbb::parallel_for(size_t{0}, rows.size(),
                    [&](size_t row) { words[row].word = EscapeInvalid(rows[row].word); });
  return Vocabulary(std::move(words));
}

}  // namespace w2v
