#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>

#include <absl/container/flat_hash_set.h>

#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "w2v/evaluate.h"

namespace w2v {
namespace {

using Cells = std::vector<std::string_view>;
using Item = std::variant<std::monostate, Analogy, RatedPair>;

struct Line {
  size_t number;
  std::string_view text;
  std::string_view section;
  Item item = {};
};

constexpr size_t kMaxHeadings = 3;  // Titles and a header row may come before the first item.

std::span<const Line> Headings(std::span<const Line> lines) {
  return lines.first(std::min(kMaxHeadings, lines.size()));
}

// Without the spaces and quotes that spreadsheets put around a cell.
std::string_view Bare(std::string_view field) { return Trim(field, " \t\""); }

constexpr std::string_view kPadding = " \t\",;";

// With a point or a decimal comma.
std::optional<double> ParseRating(std::string_view cell) {
  std::string text(cell.substr(0, 64));
  std::ranges::replace(text, ',', '.');
  const std::optional<double> rating = ParseNumber<double>(text);
  return rating && std::isfinite(*rating) ? rating : std::nullopt;
}

// The bare cells, empty ones too. A separator inside quotes is part of its cell.
Cells SplitCells(std::string_view line, char separator) {
  if (separator == ' ')
    return SplitFields(line) | std::views::transform(Bare) | std::ranges::to<Cells>();
  Cells cells;
  while (cells.size() < kMaxFields) {
    const size_t closed = line.starts_with('"') ? line.find('"', 1) : 0;
    const size_t end = line.find(separator, closed == std::string_view::npos ? 0 : closed);
    cells.push_back(Bare(line.substr(0, end)));
    if (end == std::string_view::npos) break;
    line.remove_prefix(end + 1);
  }
  return cells;
}

// Spaces come last, since they may also pad the other separators.
constexpr std::string_view kSeparators = "\t;, ";

Item ParseItem(std::string_view line) {
  for (const char separator : kSeparators) {
    Cells cells = SplitCells(line, separator);
    std::erase(cells, "");
    if (cells.size() == 4)
      return Analogy{std::string(cells[0]), std::string(cells[1]), std::string(cells[2]),
                     std::string(cells[3])};
    if (cells.size() != 3) continue;
    if (const auto rating = ParseRating(cells[2]))
      return RatedPair{{std::string(cells[0]), std::string(cells[1])}, *rating};
    break;
  }
  return std::monostate();
}

// Rated pairs with more than three columns, as SimLex-999 is published, or in another order.
struct WideTable {
  char separator = ' ';
  std::vector<size_t> words;  // The columns of each kind.
  std::vector<size_t> numbers;
  size_t rating = 0;

  // The column of numbers to which a header row gives one of the usual names for ratings.
  std::optional<size_t> NamesRating(std::string_view line) const {
    const Cells cells = SplitCells(line, separator);
    for (const char* name : {"score", "rating", "simlex", "mean", "average", "gold", "similarity",
                             "relatedness", "sim"}) {
      // "SimLex999" fits better than "SD(SimLex)", and "score" than "score_sd".
      const auto misfit = [&](size_t column) {
        const std::string cell = column < cells.size() ? FoldCase(cells[column]) : "";
        return std::pair(cell.find(name), cell.size());
      };
      const auto best = std::ranges::min_element(numbers, {}, misfit);
      if (best != numbers.end() && misfit(*best).first != std::string::npos) return *best;
    }
    return std::nullopt;
  }

  Item Parse(std::string_view line) const {
    const Cells cells = SplitCells(line, separator);
    if (cells.size() <= std::max(words[1], rating)) return std::monostate();
    const std::optional<double> value = ParseRating(cells[rating]);
    if (!value) return std::monostate();
    return RatedPair{{std::string(cells[words[0]]), std::string(cells[words[1]])}, *value};
  }
};

// By the last lines, which are past any heading.
std::optional<WideTable> FindWideTable(std::span<const Line> lines) {
  constexpr size_t kLinesAsked = 20;
  const auto asked = lines.last(std::min(kLinesAsked, std::max<size_t>(1, lines.size() / 2)));
  for (const char separator : kSeparators) {
    const auto rows =
        asked |
        std::views::transform([&](const Line& line) { return SplitCells(line.text, separator); }) |
        std::ranges::to<std::vector>();
    const size_t width = std::ranges::min(rows, {}, &Cells::size).size();
    if (width < 3) continue;
    WideTable table{separator, {}, {}};
    bool has_fractions = false;
    for (size_t column = 0; column < width; ++column) {
      const auto cells =
          rows | std::views::transform([&](const Cells& row) { return row[column]; });
      if (std::ranges::all_of(cells, &std::string_view::empty)) continue;
      const bool numeric = std::ranges::all_of(
          cells, [](std::string_view cell) { return cell.empty() || ParseRating(cell); });
      (numeric ? table.numbers : table.words).push_back(column);
      has_fractions |= numeric && std::ranges::any_of(cells, [](std::string_view cell) {
                         return !ParseNumber<int64_t>(cell);
                       });
    }
    // Four columns with whole numbers could be analogies, unless a header says otherwise.
    const size_t columns = table.words.size() + table.numbers.size();
    const auto is_header = [&](const Line& line) {
      return table.NamesRating(line.text).has_value();
    };
    const bool rating_not_last = table.numbers.size() == 1 && table.words.size() == 2 &&
                                 table.numbers.front() < table.words.back();
    const bool wide =
        columns > 4 || rating_not_last ||
        (columns == 4 && (has_fractions || std::ranges::any_of(Headings(lines), is_header)));
    return wide && table.words.size() >= 2 && !table.numbers.empty() ? std::optional(table)
                                                                     : std::nullopt;
  }
  return std::nullopt;
}

std::string NameColumns(std::span<const size_t> columns) {
  return Join(columns | std::views::transform([](size_t column) {
                return std::to_string(column + 1);
              }) | std::ranges::to<std::vector>(),
              ", ");
}

absl::Status ChooseRating(std::span<const Line> lines, const std::string& path, WideTable& table) {
  std::optional<size_t> named;
  for (const Line& line : Headings(lines)) named = named ? named : table.NamesRating(line.text);
  table.rating = named.value_or(table.numbers.front());
  if (named || table.numbers.size() == 1) return absl::OkStatus();
  return Invalid(
      "{} has numbers in columns {:.60}; name the ratings' column 'score' in a header row", path,
      NameColumns(table.numbers));
}

// Keeps the two columns that a header names, or else those that vary most. The others hold such
// things as parts of speech.
absl::Status ChooseWords(std::span<const Line> lines, const std::string& path, WideTable& table) {
  if (table.words.size() == 2) return absl::OkStatus();
  for (const Line& line : Headings(lines)) {
    const Cells cells = SplitCells(line.text, table.separator);
    auto named = table.words;
    std::erase_if(named, [&](size_t column) {
      return column >= cells.size() || !FoldCase(cells[column]).starts_with("word");
    });
    if (named.size() != 2 || !table.NamesRating(line.text)) continue;
    table.words = named;
    return absl::OkStatus();
  }
  std::vector<absl::flat_hash_set<std::string_view>> values(table.words.back() + 1);
  for (const Line& line : lines) {
    for (const auto [seen, cell] : std::views::zip(values, SplitCells(line.text, table.separator)))
      seen.insert(cell);
  }
  const auto variety = [&](size_t column) { return values[column].size(); };
  std::vector<size_t> ranked = table.words;
  std::ranges::stable_sort(ranked, std::greater<>(), variety);
  if (2 * variety(ranked[2]) > variety(ranked[1])) {
    return Invalid(
        "{} has words in columns {:.60}; name the columns 'word1', 'word2' and 'score' in a header "
        "row",
        path, NameColumns(table.words));
  }
  table.words = {std::min(ranked[0], ranked[1]), std::max(ranked[0], ranked[1])};
  return absl::OkStatus();
}

// As a pair does, even a mistyped one, and a heading does not.
bool EndsInNumber(std::string_view line) {
  const auto fields = SplitFields(line, kPadding);
  return fields.size() >= 3 && ParseNumber<double>(fields.back());
}

template <class Kind>
bool Holds(const Line& line) {
  return std::holds_alternative<Kind>(line.item);
}

template <class Kind>
absl::StatusOr<EvaluationSet> Collect(std::span<const Line> lines, const std::string& path,
                                      std::string_view layout, bool wide) {
  std::vector<Kind> items;
  std::vector<std::string> headings;
  std::vector<Section> sections;
  for (const Line& line : lines) {
    const bool in_head = items.empty() && headings.size() < kMaxHeadings;
    if (in_head && !Holds<Kind>(line) && (wide || !EndsInNumber(line.text))) {
      headings.emplace_back(line.text);
      continue;
    }
    if (!Holds<Kind>(line)) {
      return Invalid("{}, line {}: expected {}, not '{:.60}'", path, line.number, layout,
                     line.text);
    }
    if (sections.empty() || sections.back().name != line.section) {
      sections.push_back({std::string(line.section), items.size()});
    }
    sections.back().end = items.size() + 1;
    items.push_back(std::get<Kind>(line.item));
  }
  if (items.empty()) return Invalid("{} has no line with {}", path, layout);
  return EvaluationSet{std::move(items), std::move(sections), std::move(headings)};
}

absl::StatusOr<EvaluationSet> Parse(std::string_view bytes, const std::string& path) {
  std::vector<Line> lines;
  LineReader reader(bytes);
  std::string_view section;
  while (const auto text = reader.Next()) {
    const size_t first = text->find_first_not_of(kPadding);
    if (first == std::string_view::npos || (*text)[first] == '#') continue;
    if ((*text)[first] == ':') {
      section = Trim(text->substr(first + 1), kPadding);
    } else {
      lines.push_back({reader.number(), *text, section});
    }
  }
  std::optional<WideTable> table = lines.empty() ? std::nullopt : FindWideTable(lines);
  if (table) {
    W2V_RETURN_IF_ERROR(ChooseRating(lines, path, *table));
    W2V_RETURN_IF_ERROR(ChooseWords(lines, path, *table));
  }
  for (Line& line : lines) line.item = table ? table->Parse(line.text) : ParseItem(line.text);
  const auto pairs = std::ranges::count_if(lines, Holds<RatedPair>);
  const auto analogies = std::ranges::count_if(lines, Holds<Analogy>);
  if (analogies > pairs) return Collect<Analogy>(lines, path, "four words", false);
  return Collect<RatedPair>(lines, path,
                            pairs > 0 ? "two words and a rating such as 7.5"
                                      : "four words, or two and a rating such as 7.5",
                            table.has_value());
}

}  // namespace

absl::StatusOr<EvaluationSet> LoadEvaluationSet(const std::string& path,
                                                const std::string& temp_dir) {
  return ParseLines(path, temp_dir, [&](std::string_view text) { return Parse(text, path); });
}

}  // namespace w2v
