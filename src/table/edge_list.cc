#include "table/edge_list.h"

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>

#include "base/status.h"
#include "base/text.h"
#include "table/columns.h"
#include "table/delimited.h"
#include "table/line_blocks.h"

namespace w2v {
namespace {

constexpr std::string_view kBlanks = " \t\r";
constexpr char kAnyBlanks = ' ';

// In lower case, and with letters alone.
constexpr auto kUsualKeyNames = std::to_array<std::string_view>(
    {"source", "target",   "src",     "dst",        "dest",     "destination", "from",
     "to",     "node",     "nodeid",  "fromnodeid", "tonodeid", "sourceid",    "targetid",
     "fromid", "toid",     "id",      "head",       "tail",     "start",       "end",
     "origin", "parent",   "child",   "user",       "item",     "userid",      "itemid",
     "sender", "receiver", "protein", "gene",       "vertex"});

bool IsUsualKeyName(std::string_view cell) {
  std::string letters = absl::AsciiStrToLower(std::string(cell));
  // "node1" is a name, but "node12" is a node.
  if (letters.ends_with('1') || letters.ends_with('2')) letters.pop_back();
  std::erase_if(letters, [](char byte) { return std::string_view("_- .#").contains(byte); });
  return std::ranges::contains(kUsualKeyNames, letters);
}

bool StartsWithMark(std::string_view text) {
  return text.starts_with('#') || text.starts_with('%');
}

// How the lines of one file are cut into cells.
struct EdgeDialect {
  // "# a" is always a comment. "#a" is a key in a graph of hashtags.
  bool IsComment(std::string_view line) const {
    return StartsWithMark(line) &&
           (!has_marked_keys || line.size() == 1 || std::string_view(" \t#%").contains(line[1]));
  }

  char separator = kAnyBlanks;
  bool has_marked_keys = false;
};

class EdgeSplitter {
 public:
  explicit EdgeSplitter(EdgeDialect dialect)
      : dialect_(dialect), row_("", {dialect.separator, '\n', Dialect::kLoose}) {}

  // None for a comment, and none of the empty ones at the end. They are valid until the next call.
  std::span<const Cell> CellsOf(std::string_view line) {
    cells_.clear();
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (dialect_.IsComment(Trim(line, kBlanks))) return {};
    if (dialect_.separator == kAnyBlanks) {
      SplitAtBlanks(line);
    } else {
      row_.Restart(line, 1);
      row_.Next().IgnoreError();  // Loose quotes cannot be wrong.
      for (const auto& field : row_.fields().first(row_.filled()))
        cells_.push_back(row_.CellOf(field));
    }
    return cells_;
  }

 private:
  void SplitAtBlanks(std::string_view line) {
    const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; };
    for (const char* at = line.begin();
         (at = std::find_if_not(at, line.end(), is_blank)) < line.end();) {
      if (*at == '#' && cells_.size() >= 2) return;
      const char* const close = *at == '"' ? std::find(at + 1, line.end(), '"') : line.end();
      const bool quoted = close < line.end();
      const char* const end = quoted ? close + 1 : std::find_if(at, line.end(), is_blank);
      cells_.push_back(quoted ? TextCell({at + 1, close}) : Cell{Cell::kBare, {at, end}});
      at = end;
    }
  }

  EdgeDialect dialect_;
  RowSplitter row_;
  std::vector<Cell> cells_;
};

EdgeDialect FindEdgeDialect(std::span<const std::string_view> lines) {
  std::vector<std::string_view> plain;
  std::ranges::remove_copy_if(lines, std::back_inserter(plain), StartsWithMark);
  EdgeDialect dialect{.has_marked_keys = true};
  if (plain.empty()) {
    std::ranges::remove_copy_if(lines, std::back_inserter(plain),
                                [&](std::string_view line) { return dialect.IsComment(line); });
  } else {
    dialect.has_marked_keys = false;
  }
  const auto most = [&](const auto& holds) {
    return 2 * std::ranges::count_if(plain, holds) > std::ssize(plain);
  };
  // Some files of numbers mix tabs with spaces.
  const bool mixed = most([](std::string_view line) {
    line = line.substr(0, line.find(" #"));
    return line.contains(' ') &&
           line.find_first_not_of("0123456789.+-e \t\r") == std::string_view::npos;
  });
  for (const char separator : std::string_view(mixed ? "" : "\t;,|")) {
    if (!most([&](std::string_view line) { return line.contains(separator); })) continue;
    dialect.separator = separator;
    break;
  }
  EdgeSplitter splitter({dialect.separator, true});
  dialect.has_marked_keys |= std::ranges::any_of(lines, [&](std::string_view line) {
    const auto cells = splitter.CellsOf(line);
    return cells.size() > 1 && StartsWithMark(cells[1].text);
  });
  return dialect;
}

using SampledCells = std::vector<std::string>;

bool StartsWithHeader(std::span<const SampledCells> rows, WantedColumns wanted) {
  const SampledCells& top = rows.front();
  const auto is_number = [](const std::string& cell) {
    return ParseNumber<double>(cell).has_value();
  };
  const auto is_named = [&](const WantedColumn& column) {
    return !column.name.empty() && !is_number(column.name);
  };
  if (std::ranges::any_of(wanted, is_named)) return true;
  if (std::ranges::any_of(top, is_number)) return false;
  const auto below = rows.subspan(1);
  const auto comes_again = [&](const std::string& cell) {
    return std::ranges::any_of(below, [&](const SampledCells& row) {
      return row != top && std::ranges::contains(row, cell);
    });
  };
  const auto names_keys = [&](const std::string& cell) {
    return IsUsualKeyName(cell) && !comes_again(cell);
  };
  if (std::ranges::count_if(top, names_keys) >= 2) return true;
  for (size_t column = 0; column < top.size() && !below.empty(); ++column) {
    const auto has_number = [&](const SampledCells& row) {
      return column < row.size() && is_number(row[column]);
    };
    if (LooksLikeText(top[column]) &&
        2 * std::ranges::count_if(below, has_number) > std::ssize(below))
      return true;
  }
  return false;
}

struct EdgeLayout {
  EdgeDialect dialect;
  std::vector<Column> columns = {};  // Empty if there are no rows.
  bool has_header = false;
  size_t data_offset = 0;
};

EdgeLayout FindEdgeLayout(std::string_view head, char line_end, WantedColumns wanted,
                          std::optional<bool> header) {
  constexpr size_t kSampledEdges = 200;
  std::vector<std::string_view> lines;
  for (size_t plain = 0; const auto part : std::views::split(head, line_end)) {
    const std::string_view line(part);
    if (!Trim(line, kBlanks).empty()) lines.push_back(line);
    if (!StartsWithMark(line) && ++plain == kSampledEdges) break;
  }
  EdgeLayout layout{FindEdgeDialect(lines)};
  EdgeSplitter splitter(layout.dialect);
  std::vector<SampledCells> rows;
  std::string_view first_line;
  for (const std::string_view line : lines) {
    const auto cells = splitter.CellsOf(line);
    // A title has one cell.
    if (cells.empty() ||
        (rows.empty() && cells.size() == 1 && layout.dialect.separator != kAnyBlanks))
      continue;
    if (rows.empty()) first_line = line;
    for (SampledCells& row = rows.emplace_back(); const Cell& cell : cells)
      row.emplace_back(cell.text);
  }
  if (rows.empty()) return layout;

  layout.has_header = header.value_or(StartsWithHeader(rows, wanted));
  // Such a file's first row gives its size.
  const bool skips_row = layout.has_header || head.starts_with("%%MatrixMarket");
  layout.data_offset = (skips_row ? first_line.end() : first_line.begin()) - head.begin();
  const auto data = std::span(rows).subspan(skips_row && rows.size() > 1 ? 1 : 0);
  layout.columns.resize(std::ranges::max(data, {}, &SampledCells::size).size());
  if (layout.has_header) {
    // With spaces, a title or a name may have been cut into more words than there are columns.
    if (layout.dialect.separator != kAnyBlanks)
      layout.columns.resize(std::max(layout.columns.size(), rows.front().size()));
    for (auto [column, name] : std::views::zip(layout.columns, rows.front())) column.name = name;
  }
  return layout;
}

struct EdgeParser {
  absl::Status operator()(std::string_view text, uint64_t line, const RowVisitor& visit) const {
    EdgeSplitter splitter(layout.dialect);
    std::vector<Cell> chosen(places.size());
    for (; !text.empty(); ++line) {
      const size_t end = std::min(text.find(line_end), text.size());
      const absl::Status status =
          ReadRow(splitter.CellsOf(text.substr(0, end)), chosen, line, visit);
      if (!status.ok()) return table->At(line, status);
      text.remove_prefix(std::min(end + 1, text.size()));
    }
    return absl::OkStatus();
  }

  absl::Status ReadRow(std::span<const Cell> cells, std::span<Cell> chosen, uint64_t line,
                       const RowVisitor& visit) const {
    // Files that were joined with cat have the header again.
    if (cells.empty() || (layout.has_header && std::ranges::equal(cells, layout.columns, {},
                                                                  &Cell::text, &Column::name)))
      return absl::OkStatus();
    if (cells.size() > layout.columns.size()) {
      return Invalid("the row has {} cells, but the first rows have {}", cells.size(),
                     layout.columns.size());
    }
    if (cells.size() == 1 && layout.dialect.separator == kAnyBlanks)
      return Invalid("an edge needs two keys, and the row has one");
    for (size_t k = 0; k < places.size(); ++k)
      chosen[k] = places[k] < cells.size() ? cells[places[k]] : Cell();
    return visit(chosen, line);
  }

  std::shared_ptr<const TableInfo> table;
  EdgeLayout layout;
  char line_end;
  std::vector<size_t> places;
};

}  // namespace

absl::Status ReadEdgeList(const Document& document, WantedColumns wanted,
                          std::optional<bool> header, const BlockSink& sink) {
  W2V_ASSIGN_OR_RETURN(LineBlocks blocks, LineBlocks::Open(document));
  const auto table = std::make_shared<TableInfo>(document.name);
  const char line_end = blocks.line_end();
  const auto end_of_rows = [=](std::string_view text) { return text.rfind(line_end) + 1; };
  constexpr size_t kHeadBytes = size_t{1} << 20;
  W2V_ASSIGN_OR_RETURN(const std::string_view head, blocks.Peek(kHeadBytes));
  const bool whole = head.size() < kHeadBytes;
  const EdgeLayout layout =
      FindEdgeLayout(whole ? head : head.substr(0, end_of_rows(head)), line_end, wanted, header);
  if (layout.columns.empty())
    return whole ? absl::OkStatus() : Invalid("{} has no edge in its first megabyte", table->name);
  W2V_ASSIGN_OR_RETURN(std::vector<size_t> places, ChooseColumns(wanted, layout.columns, *table));
  blocks.Skip(layout.data_offset);
  return blocks.Cut(table, end_of_rows, EdgeParser{table, layout, line_end, std::move(places)},
                    sink);
}

}  // namespace w2v
