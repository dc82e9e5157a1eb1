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

// Of those that are not asked for by name.
std::optional<size_t> OnlyOneOfText(std::span<const Column> columns, WantedColumns wanted) {
  std::vector<size_t> found;
  for (size_t place = 0; place < columns.size(); ++place) {
    const auto names_it = [&](const WantedColumn& other) {
      return !other.name.empty() && FindWanted(other, columns) == place;
    };
    if (columns[place].holds_text && std::ranges::none_of(wanted, names_it)) found.push_back(place);
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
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
  if (!wanted.name.empty()) return wanted.name;
  return wanted.usual_number > 0 ? wanted.flag.substr(1) : "text";
}

std::optional<size_t> FindWanted(const WantedColumn& wanted, std::span<const Column> columns) {
  if (const auto named = FindNamed(NameToFind(wanted), columns)) return named;
  // pandas and R write the rows' numbers first, under no name.
  const bool indexed = columns.size() > 2 && columns[0].name.empty() && !columns[1].name.empty();
  const size_t usual = wanted.usual_number + (indexed && wanted.usual_number > 0 ? 1 : 0);
  const size_t number = wanted.name.empty() ? usual : ParseNumber<size_t>(wanted.name).value_or(0);
  return number >= 1 && number <= columns.size() ? std::optional(number - 1) : std::nullopt;
}

absl::StatusOr<std::vector<size_t>> ChooseColumns(WantedColumns wanted,
                                                  std::span<const Column> columns, TableInfo& table,
                                                  std::string_view advice) {
  std::vector<size_t> places;
  for (const WantedColumn& column : wanted) {
    const bool of_text = column.name.empty() && column.usual_number == 0;
    std::optional<size_t> place = FindWanted(column, columns);
    if (!place && of_text) place = OnlyOneOfText(columns, wanted);
    if (!place && of_text) {
      return Invalid("{} is a table, so {} must say what to train on; {}{}", table.name,
                     column.flag, Listed(columns), advice);
    }
    const bool again = place && column.usual_number > 0 && std::ranges::contains(places, *place);
    if ((!place || again) && column.name.empty() && column.usual_number > 2) continue;
    if (!place || again) {
      return Invalid("{} has no column{} for {}; {}{}", table.name,
                     column.name.empty() || again ? " left" : Format(" '{}'", column.name),
                     column.flag, Listed(columns), advice);
    }
    const std::string& name = columns[*place].name;
    table.taken.push_back(name.empty() ? std::to_string(*place + 1) : Format("'{:.40}'", name));
    if (of_text && columns.size() + name.size() > 1)
      table.chosen_column = name.empty() ? table.taken.back() : name;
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
