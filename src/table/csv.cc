#include "table/csv.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include <absl/strings/str_replace.h>

#include "base/status.h"
#include "table/csv_layout.h"
#include "table/line_blocks.h"

namespace w2v {
namespace {

constexpr const char* kIfPlain = "; if it is plain text, add -input-format text";

struct CsvParser {
  absl::Status operator()(std::string_view text, uint64_t line, const RowVisitor& visit) const {
    RowSplitter rows(text, layout.dialect, line);
    std::vector<Cell> cells(places.size());
    while (!rows.done()) {
      if (const absl::Status status = ReadRow(rows, cells, visit); !status.ok())
        return table->At(rows.line(), status);
    }
    return absl::OkStatus();
  }

  absl::Status ReadRow(RowSplitter& rows, std::span<Cell> cells, const RowVisitor& visit) const {
    if (const absl::Status split = rows.Next(); !split.ok())
      return Invalid("{}{}", MessageOf(split), advice);
    const auto fields = rows.fields();
    const size_t width = layout.columns.size();
    const bool blank = fields.size() < width || (fields.size() == 1 && !fields.front().quoted);
    if (rows.filled() == 0 && (blank || !keeps_empty_rows)) return absl::OkStatus();
    if (fields.size() < width || rows.filled() > width) {
      return Invalid("the row has {} cells, but the {} has {}{}", fields.size(),
                     layout.has_header ? "header" : "first", width, advice);
    }
    // Files that were joined with cat have the header again.
    if (layout.has_header && width > 1 && RepeatsHeader(fields)) return absl::OkStatus();
    for (size_t k = 0; k < cells.size(); ++k) cells[k] = rows.CellOf(fields[places[k]]);
    return visit(cells, rows.line());
  }

  bool RepeatsHeader(std::span<const RowSplitter::Field> fields) const {
    const std::span<const Column> columns = layout.columns;
    // One byte rules out nearly every row. The first cell may have a byte-order mark.
    return !fields[1].text.empty() && fields[1].text.front() == *columns[1].name.c_str() &&
           fields[0].text.ends_with(columns[0].name) &&
           std::ranges::equal(fields.first(columns.size()).subspan(1), columns.subspan(1), {},
                              &RowSplitter::Field::text, &Column::name);
  }

  std::shared_ptr<const TableInfo> table;
  CsvLayout layout;
  std::vector<size_t> places;
  std::string_view advice;
  bool keeps_empty_rows;
};

}  // namespace

absl::Status ReadCsv(const Document& document, char usual_separator, WantedColumns wanted,
                     const BlockSink& sink) {
  constexpr size_t kHeadBytes = size_t{1} << 20;
  W2V_ASSIGN_OR_RETURN(LineBlocks blocks, LineBlocks::Open(document));
  const auto table = std::make_shared<TableInfo>(document.name);
  CsvLayout layout;
  // The first rows may be longer than the head.
  for (size_t bytes = kHeadBytes; layout.columns.empty() && bytes <= kMaxRowBytes; bytes *= 16) {
    W2V_ASSIGN_OR_RETURN(const std::string_view head, blocks.Peek(bytes));
    if (head.size() < bytes && Trim(head, " \t\r\n,;").empty()) return absl::OkStatus();
    layout = FindLayout(head, head.size() < bytes, {usual_separator, blocks.line_end()}, wanted);
  }
  if (layout.columns.empty())
    return Invalid("{} has no whole row; a quote is not closed{}", table->name, kIfPlain);
  const std::string_view advice = wanted.front().name.empty() ? kIfPlain : "";
  W2V_ASSIGN_OR_RETURN(std::vector<size_t> places,
                       ChooseColumns(wanted, layout.columns, *table, advice));
  if (layout.printed_lists[places.front()]) {
    return Invalid(
        "column {} of {} has lists that were printed as text, brackets and all; save the table as "
        "JSON Lines or Parquet, which keep lists",
        places.front() + 1, table->name);
  }
  blocks.Skip(layout.data_offset);
  return blocks.Cut(
      table, [&](std::string_view text) { return EndOfRows(text, layout.dialect); },
      CsvParser{table, layout, std::move(places), advice, wanted.front().keeps_empty_rows}, sink);
}

absl::Status ReadSeparated(const Document& document, const std::string& separator,
                           bool keeps_blank_lines, const BlockSink& sink) {
  W2V_ASSIGN_OR_RETURN(LineBlocks blocks, LineBlocks::Open(document));
  const auto table = std::make_shared<const TableInfo>(document.name);
  // ASCII's own unit separator stands in for a character of several bytes.
  const Dialect dialect{separator.size() == 1 ? separator.front() : '\x1F', blocks.line_end(),
                        Dialect::kLoose};
  const auto parse = [=](std::string_view text, uint64_t line, const RowVisitor& visit) {
    std::string replaced;
    if (separator.size() > 1)
      text = replaced = absl::StrReplaceAll({text.data(), text.size()}, {{separator, "\x1F"}});
    std::vector<Cell> items;
    RowSplitter row("", dialect);
    if (text.ends_with(dialect.line_end)) text.remove_suffix(1);
    const Cell none;
    if (text.empty() && keeps_blank_lines) return visit({&none, 1}, line);
    // Each line is split by itself, so a stray quote cannot reach into the next.
    for (const auto one_line : std::views::split(text, dialect.line_end)) {
      row.Restart(std::string_view(one_line), line++);
      W2V_RETURN_IF_ERROR(row.Next());
      if (row.filled() == 0 && !keeps_blank_lines) continue;
      items.clear();
      for (const auto& field : row.fields().first(row.filled())) items.push_back(row.CellOf(field));
      const Cell list{.kind = Cell::kList, .items = items};
      W2V_RETURN_IF_ERROR(table->At(row.line(), visit({&list, 1}, row.line())));
    }
    return absl::OkStatus();
  };
  return blocks.Cut(
      table, [&](std::string_view text) { return text.rfind(dialect.line_end) + 1; }, parse, sink);
}

}  // namespace w2v
