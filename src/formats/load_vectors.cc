#include <algorithm>
#include <cstring>
#include <vector>

#include "base/documents.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/checkpoint_file.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

struct Shape {
  size_t rows = 0;
  size_t columns = 0;
};

// A row's place in the file. Finding all of these first means that a header which promises too
// much is refused before any matrix is allocated.
struct Row {
  std::string_view word;
  std::string_view values;
  size_t line = 0;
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

std::vector<Row> FindTextRows(LineReader lines) {
  std::vector<Row> rows;
  while (auto line = lines.Next()) {
    const std::string_view word = TakeField(*line);
    rows.push_back({word, *line, lines.number()});
  }
  return rows;
}

// Leaves in `bytes` what is not a whole row.
std::vector<Row> FindBinaryRows(std::string_view& bytes, size_t columns) {
  std::vector<Row> rows;
  while (true) {
    // Some programs end each row with a line break.
    bytes = {std::ranges::find_if_not(bytes, IsLineEnd), bytes.end()};
    const size_t space = bytes.find(' ');
    if (space == std::string_view::npos || (bytes.size() - space - 1) / sizeof(float) < columns) {
      return rows;
    }
    rows.push_back({bytes.substr(0, space), bytes.substr(space + 1, columns * sizeof(float))});
    bytes.remove_prefix(space + 1 + columns * sizeof(float));
  }
}

absl::Status WrongLength(const Row& row, size_t columns, const std::string& path) {
  return Invalid("{}, line {}: expected a word and {} numbers, found '{:.60}' and {}", path,
                 row.line, columns, row.word, SplitFields(row.values).size());
}

absl::Status ParseValues(const Row& row, std::span<float> values, const std::string& path) {
  std::string_view rest = row.values;
  for (float& value : values) {
    const std::string_view field = TakeField(rest);
    if (field.empty()) return WrongLength(row, values.size(), path);
    const std::optional<float> number = ParseNumber<float>(field);
    if (!number) return Invalid("{}, line {}: '{:.60}' is not a number", path, row.line, field);
    value = *number;
  }
  return TakeField(rest).empty() ? absl::OkStatus() : WrongLength(row, values.size(), path);
}

absl::StatusOr<Embeddings> ReadRows(const std::vector<Row>& rows, size_t columns,
                                    VectorFormat format, const std::string& path) {
  if (rows.empty() || columns == 0) return Invalid("{} holds no vectors", path);
  for (const Row& row : rows) {
    if (row.values.size() / 2 < columns) return WrongLength(row, columns, path);
  }
  W2V_ASSIGN_OR_RETURN(Matrix vectors, Matrix::Zeros(rows.size(), columns));
  const Chunking blocks{rows.size(), 256};
  const auto read_block = [&](size_t block) -> absl::StatusOr<std::span<const Row>> {
    const auto [first, end] = blocks[block];
    for (size_t row = first; row < end; ++row) {
      if (format == VectorFormat::kText) {
        W2V_RETURN_IF_ERROR(ParseValues(rows[row], vectors[row], path));
      } else {
        std::memcpy(vectors[row].data(), rows[row].values.data(), rows[row].values.size());
      }
    }
    return std::span(&rows[first], end - first);
  };
  std::vector<WordCount> words;
  words.reserve(rows.size());
  const auto add_words = [&](size_t /*block*/, std::span<const Row> read) {
    for (const Row& row : read) words.push_back({std::string(row.word)});
    return absl::OkStatus();
  };
  W2V_RETURN_IF_ERROR(MapInOrder(blocks.chunks(), read_block, add_words));
  if (const auto row = vectors.FirstNonFiniteRow()) {
    return Invalid("{}: the vector of '{:.60}' holds NaN or an infinity", path, words[*row].word);
  }
  return Embeddings{Vocabulary(std::move(words)), std::move(vectors)};
}

absl::StatusOr<Embeddings> Parse(std::string_view bytes, const std::string& path) {
  LineReader lines(bytes);
  const std::optional<Shape> shape = ParseHeader(lines.Next().value_or(""));
  if (!shape) {
    const std::vector<Row> rows = FindTextRows(LineReader(bytes));
    const size_t columns = rows.empty() ? 0 : SplitFields(rows.front().values).size();
    return ReadRows(rows, columns, VectorFormat::kText, path);
  }
  const bool text = StartsAsText(lines, shape->columns);
  std::string_view left_over = text ? "" : lines.rest();
  const auto rows = text ? FindTextRows(lines) : FindBinaryRows(left_over, shape->columns);
  if (rows.size() != shape->rows || !left_over.empty()) {
    return Invalid("{}: the header promises {} rows of {} numbers, but read as {} it has {}{}",
                   path, shape->rows, shape->columns, text ? "text" : "binary", rows.size(),
                   left_over.empty() ? "" : " and part of another");
  }
  return ReadRows(rows, shape->columns, text ? VectorFormat::kText : VectorFormat::kBinary, path);
}

}  // namespace

absl::StatusOr<Embeddings> LoadVectors(const std::string& path, int threads) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path));
  if (!IsCheckpoint(file.bytes))
    return WithThreads(threads, [&] { return Parse(file.bytes, path); });
  W2V_ASSIGN_OR_RETURN(const Checkpoint checkpoint, ParseCheckpoint(file.bytes, path));
  return checkpoint.Vectors();
}

absl::StatusOr<Checkpoint> Checkpoint::LoadAny(const std::string& path, int threads) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path));
  if (IsCheckpoint(file.bytes)) return ParseCheckpoint(file.bytes, path);
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings,
                       WithThreads(threads, [&] { return Parse(file.bytes, path); }));
  return FromVectors(embeddings);
}

}  // namespace w2v
