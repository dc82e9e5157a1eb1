#include "options/table.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"

namespace w2v {
namespace {

bool Parse(std::string_view text, std::string& value) {
  value = text;
  return !text.empty();
}

bool Parse(std::string_view text, bool& value) {
  value = text == "1";
  return text == "0" || text == "1";
}

bool Parse(std::string_view text, Choice& choice) {
  const auto found = std::ranges::find(choice.names, text);
  if (found != choice.names.end()) choice.set(static_cast<size_t>(found - choice.names.begin()));
  return found != choice.names.end();
}

template <class Number>
bool Parse(std::string_view text, Number& value) {
  const std::optional<Number> number = ParseNumber<Number>(text);
  value = number.value_or(value);
  return number.has_value();
}

template <class Value>
bool Parse(std::string_view text, std::optional<Value>& value) {
  return Parse(text, value.emplace());
}

std::optional<double> AsNumber(const std::string& /*value*/) { return std::nullopt; }
std::optional<double> AsNumber(const Choice& /*value*/) { return std::nullopt; }
std::optional<double> AsNumber(std::optional<double> value) { return value; }

template <class... Values>
bool HoldsOneOf(const Option& option) {
  return (std::holds_alternative<Values*>(option.value) || ...);
}

}  // namespace

absl::Status Option::Set(std::string_view text) const {
  if (std::visit([&](const auto& target) { return Parse(text, *target); }, value))
    return CheckRange();
  return Invalid("-{} takes {}, not '{}'", name, Expectation(), text);
}

absl::Status Option::CheckRange() const {
  const auto number = std::visit([](const auto& held) { return AsNumber(*held); }, value);
  if (!number || (std::isfinite(*number) && *number >= min && *number <= max)) {
    return absl::OkStatus();
  }
  return Invalid("-{} takes {}, not '{}'", name, Expectation(), *number);
}

std::string Option::ValueText() const {
  if (const auto* choice = std::get_if<std::shared_ptr<Choice>>(&value)) {
    const std::optional<size_t> index = (*choice)->get();
    return index ? (*choice)->names[*index] : "";
  }
  if (HoldsOneOf<std::string>(*this)) return *std::get<std::string*>(value);
  const auto number = std::visit([](const auto& held) { return AsNumber(*held); }, value);
  return number ? fmt::format("{}", *number) : "";
}

std::string Option::Expectation() const {
  if (const auto* choice = std::get_if<std::shared_ptr<Choice>>(&value)) {
    const auto names = (*choice)->names;
    return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
  }
  if (HoldsOneOf<std::string>(*this)) return "a path";
  if (HoldsOneOf<bool, std::optional<bool>>(*this)) return "0 or 1";
  const char* kind =
      HoldsOneOf<int64_t, std::optional<int64_t>>(*this) ? "a whole number" : "a number";
  return std::isinf(max) ? fmt::format("{} from {} up", kind, min)
                         : fmt::format("{} from {} to {}", kind, min, max);
}

}  // namespace w2v
