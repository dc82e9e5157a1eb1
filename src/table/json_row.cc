#include "table/json_row.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include <simdjson.h>

#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"

namespace w2v {
namespace {

namespace json = simdjson::ondemand;

// Deeper values are passed over.
constexpr int kMostLevels = 32;

struct NotACell : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A number, a truth value or null, by its spelling. That keeps every digit of a long integer.
Cell LiteralCell(std::string_view token) {
  token = Trim(token, " \t\r\n");
  // Python writes NaN for a missing number.
  if (token == "null" || token == "NaN") return {};
  if (token == "true" || token == "false") return {Cell::kText, token};
  if (token.ends_with(".0")) token.remove_suffix(2);
  if (IsInteger(token)) return {Cell::kInteger, token};
  if (!ParseNumber<double>(token)) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  return {Cell::kNumber, token};
}

// The first byte of a value tells its type. Unlike simdjson's type(), this takes NaN too.
char FirstByteOf(json::value& value) {
  const std::string_view token = value.raw_json_token();
  return token.empty() ? '\0' : token.front();
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): bounded by kMostLevels.
class JsonRow::Parser {
 public:
  absl::StatusOr<std::span<const Cell>> Cells(std::string_view line, std::string_view block,
                                              std::span<const std::string> paths) {
    cells_.assign(paths.size(), {});
    items_.resize(paths.size());
    const auto wanted = [&] {
      return std::ranges::any_of(paths, [&](std::string_view path) {
        return path.starts_with(path_) &&
               (path.size() == path_.size() || path[path_.size()] == '.');
      });
    };
    W2V_RETURN_IF_ERROR(Walk(line, block, wanted, [&](auto& value, char first) {
      std::optional<Cell> cell;  // A value can be read only once.
      for (size_t k = 0; k < paths.size(); ++k) {
        if (paths[k] != path_) continue;
        if (!cell) cell = CellOf(value, first, items_[k]);
        cells_[k] = *cell;
      }
    }));
    if (!is_object_ && !std::ranges::contains(paths, ""))
      return Invalid("the row is not an object, as the first rows are");
    return cells_;
  }

  absl::StatusOr<std::vector<Column>> Columns(std::string_view line, std::string_view block) {
    std::vector<Column> columns;
    const auto add = [&](auto& value, char first) {
      if (first == '{') return;
      columns.push_back(
          {path_, first == '[' || (first == '"' && LooksLikeText(value.get_string()))});
    };
    W2V_RETURN_IF_ERROR(Walk(line, block, [] { return true; }, add));
    return columns;
  }

 private:
  // Calls `visit(value, its first byte)` with `path_` set, for each value whose path is `wanted`.
  template <class Wanted, class Visit>
  absl::Status Walk(std::string_view line, std::string_view block, const Wanted& wanted,
                    const Visit& visit) try {
    // simdjson reads past the end of its text.
    if (std::cmp_less(block.end() - line.end(), simdjson::SIMDJSON_PADDING)) {
      padded_.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
      line = {padded_.data(), line.size()};
    }
    json::document row =
        parser_.iterate(line.data(), line.size(), line.size() + simdjson::SIMDJSON_PADDING);
    path_.clear();
    is_object_ = line.front() == '{';
    if (is_object_) {
      WalkObject(row.get_object(), 0, wanted, visit);
    } else if (line.front() == '[' || line.front() == '"') {
      visit(row, line.front());
    } else {
      throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    }
    if (is_object_ && row.current_location().error() == simdjson::SUCCESS)
      return Invalid("more follows the row's closing brace; JSON Lines has one row on each line");
    return absl::OkStatus();
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::UTF8_ERROR)
      return Invalid("the row is not valid UTF-8; -encoding reads other encodings");
    return Invalid("the row is not valid JSON: '{:.40}'{}", EscapeInvalid(line.substr(0, 200)),
                   error.error() == simdjson::STRING_ERROR
                       ? "; a string has a bad escape, or half of a surrogate pair"
                       : "");
  } catch (const NotACell& error) {
    return Invalid("'{}' holds objects or nested lists, and not text or a list of tokens",
                   error.what());
  }

  template <class Wanted, class Visit>
  void WalkObject(json::object object, int level, const Wanted& wanted, const Visit& visit) {
    const size_t outer = path_.size();
    for (auto field : object) {
      if (level > 0) path_ += '.';
      path_ += std::string_view(field.unescaped_key());
      if (wanted()) {
        json::value value = field.value();
        const char first = FirstByteOf(value);
        visit(value, first);
        if (first == '{' && level < kMostLevels)
          WalkObject(value.get_object(), level + 1, wanted, visit);
      }
      path_.resize(outer);
    }
  }

  template <class Value>
  Cell CellOf(Value& value, char first, std::vector<Cell>& items) const {
    if (first != '[') return ScalarOf(value, first);
    items.clear();
    for (auto element : value.get_array()) {
      json::value item = element.value();
      items.push_back(ScalarOf(item, FirstByteOf(item)));
    }
    return {.kind = items.empty() ? Cell::kEmpty : Cell::kList, .items = items};
  }

  template <class Value>
  Cell ScalarOf(Value& value, char first) const {
    if (first == '[' || first == '{') throw NotACell(path_);
    return first == '"' ? TextCell(value.get_string()) : LiteralCell(value.raw_json_token());
  }

  json::parser parser_;
  std::string padded_;
  std::string path_;
  bool is_object_ = false;
  std::vector<Cell> cells_;
  std::vector<std::vector<Cell>> items_;
};
// NOLINTEND(misc-no-recursion)

JsonRow::JsonRow() : parser_(std::make_unique<Parser>()) {}
JsonRow::~JsonRow() = default;

absl::StatusOr<std::span<const Cell>> JsonRow::Cells(std::string_view line, std::string_view block,
                                                     std::span<const std::string> paths) {
  return parser_->Cells(line, block, paths);
}

absl::StatusOr<std::vector<Column>> JsonRow::Columns(std::string_view line,
                                                     std::string_view block) {
  return parser_->Columns(line, block);
}

}  // namespace w2v
