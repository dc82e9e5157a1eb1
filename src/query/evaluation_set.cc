#include <algorithm>
#include <cmath>

#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "w2v/evaluate.h"

namespace w2v {
namespace {

struct Line {
  size_t number;
  std::string_view text;
  std::string_view section;
  std::variant<std::monostate, Analogy, RatedPair> item;
};

// Without the spaces and quotes that spreadsheets put around a cell.
std::string_view Bare(std::string_view field) { return Trim(field, " \t\""); }

constexpr std::string_view kPadding = " \t\",;";

decltype(Line::item) ParseItem(std::string_view line) {
  // Spaces come last, since they may also pad the other separators.
  for (const std::string_view separators : {"\t", ";", ",", " \t"}) {
    std::vector<std::string> fields;
    for (const std::string_view field : SplitFields(line, separators)) {
      if (!Bare(field).empty()) fields.emplace_back(Bare(field));
    }
    if (fields.size() == 4) return Analogy{fields[0], fields[1], fields[2], fields[3]};
    if (fields.size() != 3) continue;
    const std::optional<double> rating = ParseNumber<double>(fields[2]);
    if (rating && std::isfinite(*rating)) return RatedPair{{fields[0], fields[1]}, *rating};
    break;
  }
  return std::monostate();
}

// As a pair does, even a mistyped one, and a heading does not.
bool EndsInNumber(std::string_view line) {
  const auto fields = SplitFields(line, kPadding);
  return fields.size() >= 3 && ParseNumber<double>(fields.back());
}

template <class Item>
bool Holds(const Line& line) {
  return std::holds_alternative<Item>(line.item);
}

template <class Item>
absl::StatusOr<EvaluationSet> Collect(std::span<const Line> lines, const std::string& path,
                                      std::string_view layout) {
  constexpr size_t kMaxHeadings = 3;  // Titles and a header row may come before the first item.
  std::vector<Item> items;
  std::vector<std::string> headings;
  std::vector<Section> sections;
  for (const Line& line : lines) {
    const bool in_head = items.empty() && headings.size() < kMaxHeadings;
    if (in_head && !Holds<Item>(line) && !EndsInNumber(line.text)) {
      headings.emplace_back(line.text);
      continue;
    }
    if (!Holds<Item>(line)) {
      return Invalid("{}, line {}: expected {}, not '{:.60}'", path, line.number, layout,
                     line.text);
    }
    if (sections.empty() || sections.back().name != line.section) {
      sections.push_back({std::string(line.section), items.size()});
    }
    sections.back().end = items.size() + 1;
    items.push_back(std::get<Item>(line.item));
  }
  if (items.empty()) return Invalid("{} has no line with {}", path, layout);
  return EvaluationSet{std::move(items), std::move(sections), std::move(headings)};
}

}  // namespace

absl::StatusOr<EvaluationSet> LoadEvaluationSet(const std::string& path) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path));
  std::vector<Line> lines;
  LineReader reader(file.bytes);
  std::string_view section;
  while (const auto text = reader.Next()) {
    const size_t first = text->find_first_not_of(kPadding);
    if (first == std::string_view::npos || (*text)[first] == '#') continue;
    if ((*text)[first] == ':') {
      section = Trim(text->substr(first + 1), kPadding);
    } else {
      lines.push_back({reader.number(), *text, section, ParseItem(*text)});
    }
  }
  const auto pairs = std::ranges::count_if(lines, Holds<RatedPair>);
  const auto analogies = std::ranges::count_if(lines, Holds<Analogy>);
  if (analogies > pairs) return Collect<Analogy>(lines, path, "four words");
  return Collect<RatedPair>(lines, path,
                            pairs > 0 ? "two words and a rating such as 7.5"
                                      : "four words, or two and a rating such as 7.5");
}

}  // namespace w2v
