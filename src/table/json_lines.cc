#include "table/json_lines.h"

#include <algorithm>
#include <memory>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "base/status.h"
#include "base/text.h"
#include "table/json_row.h"
#include "table/line_blocks.h"

namespace w2v {
namespace {

// Calls `visit(text, number)` for each line that is not blank.
template <class Visit>
absl::Status ForEachLine(std::string_view text, char line_end, uint64_t number,
                         const TableInfo& table, const Visit& visit) {
  for (; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    // Files that were joined with cat may each have a mark.
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = Trim(line, " \t\r");
    if (line.empty()) continue;
    if (const absl::Status status = visit(line, number); !status.ok())
      return table.At(number, status);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Column>> ColumnsIn(std::string_view text, char line_end,
                                              const TableInfo& table) {
  // Rows that use their keys as data would have ever more.
  constexpr size_t kMostColumns = 100000;
  std::vector<Column> columns;
  absl::flat_hash_map<std::string, size_t> places;
  JsonRow row;
  W2V_RETURN_IF_ERROR(
      ForEachLine(text, line_end, 1, table, [&](std::string_view line, uint64_t /*number*/) {
        W2V_ASSIGN_OR_RETURN(const std::vector<Column> found, row.Columns(line, text));
        for (const Column& column : found) {
          if (columns.size() == kMostColumns) break;
          const auto [place, is_new] = places.try_emplace(column.name, columns.size());
          if (is_new) columns.push_back(column);
          columns[place->second].holds_text |= column.holds_text;
        }
        return absl::OkStatus();
      }));
  return columns;
}

// JSON that is one array, or that has an object over several lines.
bool IsOneDocument(std::string_view head) {
  head = Trim(head, " \t\r\n");
  if (head.starts_with('[')) return Trim(head.substr(1), " \t\r\n").starts_with('{');
  return head.starts_with('{') && Trim(head.substr(1), " \t").find_first_of("\r\n") == 0;
}

}  // namespace

absl::Status ReadJsonLines(const Document& document, WantedColumns wanted, const BlockSink& sink) {
  // Rows need not have every column, so the search for one goes on up to this size.
  constexpr size_t kMostSampled = size_t{1} << 26;
  W2V_ASSIGN_OR_RETURN(LineBlocks blocks, LineBlocks::Open(document));
  const auto table = std::make_shared<TableInfo>(document.name);
  const char line_end = blocks.line_end();
  const auto end_of_rows = [=](std::string_view text) { return text.rfind(line_end) + 1; };
  std::vector<Column> columns;
  for (size_t bytes = size_t{1} << 16;; bytes *= 4) {
    W2V_ASSIGN_OR_RETURN(const std::string_view head, blocks.Peek(bytes));
    if (IsOneDocument(head)) {
      return Invalid(
          "{} is JSON, but not JSON Lines, which has a row on each line; jq -c '.[]' makes that "
          "from an array, and pandas writes it with lines=True",
          table->name);
    }
    const bool whole = head.size() < bytes;
    W2V_ASSIGN_OR_RETURN(
        columns, ColumnsIn(whole ? head : head.substr(0, end_of_rows(head)), line_end, *table));
    const auto is_there = [&](const WantedColumn& column) {
      if (!column.name.empty()) return FindWanted(column, columns).has_value();
      return column.usual_number > 0 ? !columns.empty()
                                     : std::ranges::any_of(columns, &Column::holds_text);
    };
    if (whole && Trim(head, " \t\r\n").empty()) return absl::OkStatus();
    if (whole || std::ranges::all_of(wanted, is_there)) break;
    if (bytes >= (columns.empty() ? kMaxRowBytes : kMostSampled)) break;
  }
  W2V_ASSIGN_OR_RETURN(const std::vector<size_t> places, ChooseColumns(wanted, columns, *table));
  const auto paths = places |
                     std::views::transform([&](size_t place) { return columns[place].name; }) |
                     std::ranges::to<std::vector>();

  const auto parse = [=](std::string_view text, uint64_t first_line, const RowVisitor& visit) {
    JsonRow row;
    return ForEachLine(text, line_end, first_line, *table,
                       [&](std::string_view line, uint64_t number) {
                         W2V_ASSIGN_OR_RETURN(const auto cells, row.Cells(line, text, paths));
                         return visit(cells, number);
                       });
  };
  return blocks.Cut(table, end_of_rows, parse, sink);
}

}  // namespace w2v
