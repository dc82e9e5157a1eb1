#include "table/csv_layout.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>

#include "base/text.h"

namespace w2v {
namespace {

constexpr size_t kSampledRows = 200;
constexpr size_t kMostTitleRows = 30;

struct SampledRow {
  std::vector<Column> cells;  // As they would be if it were the header.
  size_t filled;              // Up to its last cell that is not empty.
  size_t begin;
  size_t end;
};

// The first rows, as one dialect splits them.
struct Sample {
  Dialect dialect;
  std::vector<SampledRow> rows = {};
  size_t width = 0;                   // That most of the rows have.
  double regularity = 0;              // The share of those rows.
  std::optional<size_t> header = {};  // The first row with all the wanted names.
};

Sample Split(std::string_view head, bool whole, const Dialect& dialect) {
  Sample sample{dialect};
  std::map<size_t, size_t> widths;
  size_t malformed = 0;
  RowSplitter splitter(whole ? head : head.substr(0, EndOfRows(head, dialect)), dialect);
  while (!splitter.done() && sample.rows.size() + malformed < kSampledRows) {
    const size_t begin = splitter.offset();
    if (!splitter.Next().ok()) {
      ++malformed;
    } else if (splitter.filled() > 0) {
      SampledRow row{{}, splitter.filled(), begin, splitter.offset()};
      for (const auto& field : splitter.fields()) {
        const std::string_view text = splitter.CellOf(field).text;
        row.cells.push_back({std::string(text), LooksLikeText(text)});
      }
      ++widths[row.cells.size()];
      sample.rows.push_back(std::move(row));
    }
  }
  for (size_t most = 0; const auto [width, rows] : widths) {
    if (rows < most) continue;
    most = rows;
    sample.width = width;
    sample.regularity =
        static_cast<double>(rows) / static_cast<double>(sample.rows.size() + malformed);
  }
  return sample;
}

// Titles are narrower than the data, or leave their other cells empty.
size_t FirstFullRow(const Sample& sample, bool must_be_filled) {
  const auto rows = sample.rows | std::views::take(kMostTitleRows);
  const auto found = std::ranges::find_if(rows, [&](const SampledRow& row) {
    return row.cells.size() >= sample.width && (!must_be_filled || row.filled >= sample.width);
  });
  return found == rows.end() ? 0 : found - rows.begin();
}

// A title may have a column's name too, so the row that is most like the data wins.
std::optional<size_t> FindHeader(const Sample& sample, WantedColumns wanted) {
  // Unless a column is asked for, a cell that says "text" below the first full row is data.
  const size_t searched =
      wanted.front().name.empty() ? FirstFullRow(sample, true) + 1 : kMostTitleRows;
  std::optional<size_t> header;
  for (size_t index = 0; index < std::min(searched, sample.rows.size()); ++index) {
    const SampledRow& row = sample.rows[index];
    const auto is_there = [&](const WantedColumn& column) {
      return ParseNumber<size_t>(column.name) || FindNamed(NameToFind(column), row.cells);
    };
    if (!std::ranges::all_of(wanted, is_there)) continue;
    if (row.filled + 1 >= sample.width && row.filled > 1) return index;
    if (!header) header = index;
  }
  return header;
}

// Those that are not empty.
std::vector<Column> CellsOfColumn(std::span<const SampledRow> rows, size_t column) {
  std::vector<Column> cells;
  for (const SampledRow& row : rows) {
    if (column < row.cells.size() && !row.cells[column].name.empty())
      cells.push_back(row.cells[column]);
  }
  return cells;
}

bool IsPrintedList(const Column& cell) {
  const std::string& text = cell.name;
  return text.starts_with('[') && text.ends_with(']') &&
         std::string_view("'\"]0123456789").contains(text[1]);
}

}  // namespace

CsvLayout FindLayout(std::string_view head, bool whole, Dialect usual, WantedColumns wanted) {
  const bool numbered = std::ranges::all_of(wanted, [](const WantedColumn& column) {
    return ParseNumber<size_t>(column.name).has_value();
  });
  const auto sample_with = [&](char separator) {
    Sample sample =
        Split(head, whole,
              {separator, usual.line_end, separator == '\t' ? Dialect::kLoose : Dialect::kStrict});
    if (!numbered) sample.header = FindHeader(sample, wanted);
    return sample;
  };
  const auto fit = [](const Sample& sample) {
    // Commas in prose, or in decimals, split only some of the rows evenly.
    const bool splits = sample.header ? sample.rows[*sample.header].cells.size() > 1
                                      : sample.width > 1 && sample.regularity > 0.5;
    return std::tuple(sample.header.has_value(), splits, splits ? sample.regularity : 0);
  };
  Sample best = sample_with(usual.separator);
  for (const char separator : std::string_view("\t;,|")) {
    if (separator == usual.separator || fit(best) == std::tuple(true, true, 1.0)) continue;
    if (Sample other = sample_with(separator); fit(other) > fit(best)) best = std::move(other);
  }
  if (best.rows.empty()) return {best.dialect, {}};

  const size_t first = best.header.value_or(FirstFullRow(best, !numbered));
  const SampledRow& top = best.rows[first];
  const auto is_data = [](const Column& cell) { return !cell.name.empty() && !cell.holds_text; };
  CsvLayout layout{best.dialect,
                   top.cells,
                   {},
                   best.header || (!numbered && std::ranges::none_of(top.cells, is_data))};
  layout.data_offset = layout.has_header ? top.end : top.begin;
  if (layout.has_header) {
    layout.columns.resize(std::max(top.filled, std::min(top.cells.size(), best.width)));
  } else {
    for (Column& column : layout.columns) column.name.clear();
  }
  const auto data = std::span(best.rows).subspan(first + (layout.has_header ? 1 : 0));
  for (const auto [index, column] : std::views::enumerate(layout.columns)) {
    const std::vector<Column> cells = CellsOfColumn(data, index);
    column.holds_text = std::ranges::any_of(cells, &Column::holds_text);
    layout.printed_lists.push_back(!cells.empty() && std::ranges::all_of(cells, IsPrintedList));
  }
  // With one column and no known name, the first row may as well be text as a header.
  if (layout.columns.size() == 1 && layout.columns.front().name.contains(' '))
    layout.columns.front().holds_text = false;
  return layout;
}

}  // namespace w2v
