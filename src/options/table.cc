#include "options/table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/spelling.h"
#include "base/status.h"
#include "base/text.h"

namespace w2v {
namespace {

// What gensim and fastText call our flags, for suggestions only: their meanings differ a little.
struct ForeignName {
  std::string_view name;
  std::string_view ours;
  std::string_view advice = {};  // Where the same value would mean something else.
};

constexpr auto kForeignNames = std::to_array<ForeignName>({
    {"dim", "size"},
    {"vector-size", "size"},
    {"epochs", "iter"},
    {"workers", "threads"},
    {"lr", "alpha"},
    {"ws", "window"},
    {"neg", "negative"},
    {"t", "sample"},
    {"verbose", "debug"},
    {"max-final-vocab", "max-vocab"},
    {"max-vocab-size", "max-vocab",
     "counts are exact here, and -max-vocab limits the words that are kept"},
    {"sg", "cbow", "skip-gram is -cbow 0, the default, and CBOW is -cbow 1"},
    {"cbow-mean", "cbow", "CBOW always takes the mean"},
});

bool Parse(std::string_view text, std::string& value) {
  value = text;
  return !text.empty();
}

bool Parse(std::string_view text, std::vector<std::string>& values) {
  return Parse(text, values.emplace_back());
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
std::optional<double> AsNumber(const std::vector<std::string>& /*value*/) { return std::nullopt; }
std::optional<double> AsNumber(const Choice& /*value*/) { return std::nullopt; }
std::optional<double> AsNumber(std::optional<double> value) { return value; }

using Texts = std::vector<std::string>;

Texts Spell(const Texts& values) { return values; }
Texts Spell(const std::string& value) { return value.empty() ? Texts() : Texts{value}; }
Texts Spell(bool value) { return {value ? "1" : "0"}; }
Texts Spell(int64_t value) { return {std::to_string(value)}; }
Texts Spell(double value) { return {Shortest(value)}; }

Texts Spell(const Choice& choice) {
  const std::optional<size_t> index = choice.get();
  return index ? Texts{choice.names[*index]} : Texts();
}

template <class Value>
Texts Spell(const std::optional<Value>& value) {
  return value ? Spell(*value) : Texts();
}

void Assign(const Choice& to, const Choice& from) { to.set(from.get()); }

template <class Value>
  requires(!std::same_as<Value, Choice>)
void Assign(Value& to, const Value& from) {
  to = from;
}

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

void Option::CopyFrom(const Option& other) const {
  std::visit(
      [&]<class Pointer>(const Pointer& to) { Assign(*to, *std::get<Pointer>(other.value)); },
      value);
}

absl::Status Option::CheckRange() const {
  const auto number = std::visit([](const auto& held) { return AsNumber(*held); }, value);
  if (!number || (std::isfinite(*number) && *number >= min && *number <= max)) {
    return absl::OkStatus();
  }
  return Invalid("-{} takes {}, not '{}'", name, Expectation(), Shortest(*number));
}

std::vector<std::string> Option::Texts() const {
  return std::visit([](const auto& held) { return Spell(*held); }, value);
}

std::string Option::Expectation() const {
  if (const auto* choice = std::get_if<std::shared_ptr<Choice>>(&value)) {
    const auto names = (*choice)->names;
    return Format("{} or {}", Join(names.first(names.size() - 1), ", "), names.back());
  }
  if (!expects.empty()) return std::string(expects);
  if (is_path()) return is_list() ? "one or more paths" : "a path";
  if (HoldsOneOf<bool, std::optional<bool>>(*this)) return "0 or 1";
  const char* kind =
      HoldsOneOf<int64_t, std::optional<int64_t>>(*this) ? "a whole number" : "a number";
  return std::isinf(max) ? Format("{} from {} up", kind, Shortest(min))
                         : Format("{} from {} to {}", kind, Shortest(min), Shortest(max));
}

const Option* FindOption(std::string_view name, const OptionTable& table) {
  const auto found = std::ranges::find_if(table, [&](const Option& option) {
    return option.name == name || (!name.empty() && option.alias == name);
  });
  return found == table.end() ? nullptr : &*found;
}

std::string AdviceForUnknown(std::string_view name, const OptionTable& table) {
  SpellingGuess guess(name);
  for (const Option& option : table) {
    guess.Consider(option.name);
    guess.Consider(option.alias);
  }
  for (const std::string_view always : {"help", "version"}) guess.Consider(always);
  for (const ForeignName& foreign : kForeignNames) {
    if (FindOption(foreign.ours, table) != nullptr) guess.Consider(foreign.name);
  }
  std::string_view meant = guess.best().empty() ? std::string_view() : guess.best().front();
  if (const auto* foreign = std::ranges::find(kForeignNames, meant, &ForeignName::name);
      foreign != kForeignNames.end()) {
    if (!foreign->advice.empty()) return std::string(foreign->advice);
    meant = foreign->ours;
  }
  return meant.empty() ? "" : Format("did you mean -{}?", meant);
}

absl::Status UnknownOption(std::string_view name, const OptionTable& table) {
  const std::string advice = AdviceForUnknown(name, table);
  return Invalid("unknown flag -{}; {}", name, advice.empty() ? "-help lists the flags" : advice);
}

absl::Status Apply(const Settings& settings, const OptionTable& table) {
  std::set<const Option*> begun;
  for (const auto& [name, text] : settings) {
    const Option* option = FindOption(name, table);
    if (option == nullptr) return UnknownOption(name, table);
    if (option->is_list() && begun.insert(option).second) std::get<Texts*>(option->value)->clear();
    W2V_RETURN_IF_ERROR(option->Set(text));
  }
  return absl::OkStatus();
}

}  // namespace w2v
