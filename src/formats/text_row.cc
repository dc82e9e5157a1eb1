#include "formats/text_row.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/status.h"
#include "base/text.h"
#include "w2v/corpus.h"

namespace w2v {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr auto kIsBlank = [](char byte) { return byte == ' ' || byte == '\t'; };

// These two remove a field from `text`, and return it.
std::string_view TakeFirst(std::string_view& text) {
  const char* begin = std::ranges::find_if_not(text, kIsBlank);
  const char* end = std::find_if(begin, text.end(), kIsBlank);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view TakeLast(std::string_view& text) {
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  const std::string_view field = text.substr(text.find_last_of(kBlanks) + 1);
  text.remove_suffix(field.size());
  return field;
}

// "apollo 11" and "web 2.0" are words, but "king 0.125" is a row with a number too many.
bool EndsInAValue(std::string_view word, char separator) {
  const std::string_view last = TakeLast(word);
  const size_t point = last.find('.');
  return word.ends_with(separator) && point != std::string_view::npos && last.size() - point > 3 &&
         ParseNumber<double>(last);
}

}  // namespace

std::optional<Row> SplitRow(std::string_view line, size_t columns) {
  std::string_view word = line;
  for (size_t column = 0; column < columns; ++column) {
    if (TakeLast(word).empty()) return std::nullopt;
  }
  if (word.empty()) return std::nullopt;
  const std::string_view values = line.substr(word.size() - 1);
  // Where spaces part the fields, as in gensim's files, a tab belongs to the word.
  return Row{Trim(word, values.contains('\t') ? kBlanks : " "), values};
}

size_t NumbersAtEnd(std::string_view line) {
  std::string_view rest = line;
  const bool blank_word = TakeFirst(rest).contains('.') && kIsBlank(line.front());
  if (!blank_word) line = rest;
  size_t count = 0;
  while (ParseNumber<double>(TakeLast(line))) ++count;
  return count;
}

absl::Status WrongLength(const Row& row, size_t columns, const std::string& path) {
  return Invalid("{}, line {}: expected a word and {} numbers, found '{:.60}' and {}", path,
                 row.line, columns, row.word, SplitFields(row.values).size());
}

Row WithFirstFieldAsWord(Row row) {
  row.word = TakeFirst(row.values);
  return row;
}

absl::Status ParseNumbers(const Row& row, std::span<float> values, const std::string& path) {
  const char* next = row.values.begin();
  const char* const end = row.values.end();
  for (float& value : values) {
    const char* const start = std::find_if_not(next, end, kIsBlank);
    const auto [stop, error] = std::from_chars(start, end, value);
    next = stop;
    if (error == std::errc() && (stop == end || kIsBlank(*stop))) continue;

    std::string_view rest(start, end);
    const std::string_view field = TakeFirst(rest);
    if (field.empty()) return WrongLength(row, values.size(), path);
    // A program that works in doubles may write a number too small for a float.
    if (const double size = std::abs(ParseNumber<double>(field).value_or(1));
        size >= 1 || std::isnan(size)) {
      return Invalid("{}, line {}: '{:.60}' is not a number", path, row.line, field);
    }
    value = 0;
  }
  return std::all_of(next, end, kIsBlank) ? absl::OkStatus()
                                          : WrongLength(row, values.size(), path);
}

absl::Status ParseWordAndNumbers(Row& row, std::span<float> values, const std::string& path) {
  const std::string_view line = row.values;
  row = WithFirstFieldAsWord(row);
  absl::Status plain = ParseNumbers(row, values, path);
  const bool one_separator = row.values.size() > 1 && !kIsBlank(row.values[1]);
  if (plain.ok() && one_separator && !kIsBlank(line.front())) return plain;

  const std::optional<Row> split = SplitRow(line, values.size());
  if (!split || split->word.size() > kMaxWordBytes ||
      EndsInAValue(split->word, split->values.front()))
    return plain;
  const Row whole{split->word, split->values, row.line};
  if (!ParseNumbers(whole, values, path).ok()) return plain;
  row = whole;
  return absl::OkStatus();
}

}  // namespace w2v
