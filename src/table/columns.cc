#include "table/columns.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "table/moment.h"

namespace w2v {
namespace {

std::string Folded(std::string_view name) { return FoldCase(Trim(name, " \t")); }

std::string Listed(std::span<const Column> columns) {
  constexpr size_t kMostListed = 40;
  if (std::ranges::all_of(columns, &std::string::empty, &Column::name))
    return Format("it has {} with no name", columns.size());
  std::vector<std::string> names;
  for (const Column& column : columns | std::views::take(kMostListed))
    names.push_back(Format("'{:.40}'", column.name));
  if (columns.size() > kMostListed)
    names.push_back(Format("{} more", columns.size() - kMostListed));
  return "its columns are " + Join(names, ", ");
}

std::optional<size_t> FindNumbered(std::string_view name, size_t columns) {
  const size_t number = ParseNumber<size_t>(name).value_or(0);
  return number >= 1 && number <= columns ? std::optional(number - 1) : std::nullopt;
}

std::optional<size_t> OnlyOneOfText(std::span<const Column> columns) {
  if (std::ranges::count_if(columns, &Column::holds_text) != 1) return std::nullopt;
  return std::ranges::find_if(columns, &Column::holds_text) - columns.begin();
}

}  // namespace

std::optional<size_t> FindNamed(std::string_view name, std::span<const Column> columns) {
  auto found = std::ranges::find(columns, name, &Column::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, Folded(name),
                              [](const Column& column) { return Folded(column.name); });
  }
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

std::string_view NameToFind(const WantedColumn& wanted) {
  return wanted.name.empty() ? std::string_view("text") : wanted.name;
}

absl::StatusOr<std::vector<size_t>> ChooseColumns(WantedColumns wanted,
                                                  std::span<const Column> columns, TableInfo& table,
                                                  std::string_view advice) {
  std::vector<size_t> places;
  for (const WantedColumn& column : wanted) {
    const std::optional<size_t> place = FindNamed(NameToFind(column), columns).or_else([&] {
      return column.name.empty() ? OnlyOneOfText(columns)
                                 : FindNumbered(column.name, columns.size());
    });
    if (!place && column.name.empty()) {
      return Invalid("{} is a table, so {} must say what to train on; {}{}", table.name,
                     column.flag, Listed(columns), advice);
    }
    if (!place) {
      return Invalid("{} has no column '{}' for {}; {}{}", table.name, column.name, column.flag,
                     Listed(columns), advice);
    }
    if (column.name.empty() && columns.size() + columns[*place].name.size() > 1) {
      const std::string& name = columns[*place].name;
      table.chosen_column = name.empty() ? std::to_string(*place + 1) : name;
    }
    places.push_back(*place);
  }
  return places;
}

std::vector<std::string> NeededColumns(WantedColumns wanted, std::span<const std::string> names) {
  const auto holds = [](const std::string& name, const WantedColumn& column) {
    return (Folded(NameToFind(column)) + '.').starts_with(Folded(name) + '.');
  };
  const bool all_named = std::ranges::all_of(wanted, [&](const WantedColumn& column) {
    return std::ranges::any_of(names, [&](const std::string& name) { return holds(name, column); });
  });
  return names | std::views::filter([&](const std::string& name) {
           return !all_named || std::ranges::any_of(wanted, [&](const WantedColumn& column) {
             return holds(name, column);
           });
         }) |
         std::ranges::to<std::vector>();
}

bool LooksLikeText(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kTruths = {"true",  "True",  "TRUE",
                                                       "false", "False", "FALSE"};
  return cell.find_first_not_of("0123456789+-.,% ") != std::string_view::npos &&
         !SpellsNull(cell) && !std::ranges::contains(kTruths, cell) && !ParseMoment(cell);
}

bool SpellsNull(std::string_view cell) {
  constexpr std::array<std::string_view, 12> kNulls = {
      "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "\\N", "NaN", "nan", "NaT", "None"};
  return cell.size() <= 4 && (cell.empty() || cell.front() > '9' || cell.front() == '#') &&
         std::ranges::contains(kNulls, cell);
}

}  // namespace w2v
