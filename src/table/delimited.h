#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "table/rows.h"

// Splitting CSV and its kin into rows and cells, as RFC 4180 says. Spaces around a cell are
// dropped, and a quote inside a cell that does not start with one is an ordinary character.

namespace w2v {

struct Dialect {
  enum Quotes {
    kStrict,  // A cell that starts with a quote must end with one.
    kLoose,   // If it does not, it is taken as it is. Many TSV files know nothing of quotes.
  };

  char separator = ',';
  char line_end = '\n';
  Quotes quotes = kStrict;
};

// Where the last whole row ends, or 0. The text starts with a row, and more follows it.
size_t EndOfRows(std::string_view text, const Dialect& dialect);

class RowSplitter {
 public:
  // A cell as the file has it.
  struct Field {
    std::string_view text;  // Between its quotes, if it has any.
    bool quoted = false;
    bool has_doubled_quotes = false;
  };

  // The text holds whole rows, and starts on the given line.
  RowSplitter(std::string_view text, const Dialect& dialect, uint64_t line = 1)
      : text_(text), dialect_(dialect), next_line_(line) {}

  // Goes on with another text.
  void Restart(std::string_view text, uint64_t line) {
    text_ = text;
    at_ = 0;
    next_line_ = line;
  }

  bool done() const { return at_ >= text_.size(); }
  // Moves on to the next row. What the functions below returned is then no longer valid.
  absl::Status Next();

  std::span<const Field> fields() const { return fields_; }
  Cell CellOf(const Field& field) {
    const std::string_view text = field.quoted ? Unquote(field) : field.text;
    return {text.empty() ? Cell::kEmpty : field.quoted ? Cell::kText : Cell::kBare, text};
  }
  // The number of fields, less the empty ones at the end.
  size_t filled() const;
  uint64_t line() const { return line_; }
  // Where the next row starts.
  size_t offset() const { return std::min(at_, text_.size()); }

 private:
  std::string_view Unquote(const Field& field);
  size_t EndOfLine() const { return std::min(text_.find(dialect_.line_end, at_), text_.size()); }

  std::string_view text_;
  Dialect dialect_;
  size_t at_ = 0;
  uint64_t line_ = 0;
  uint64_t next_line_;
  std::vector<Field> fields_;
  std::deque<std::string> unquoted_;
};

}  // namespace w2v
