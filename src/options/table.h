#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <absl/status/status.h>

#include "w2v/options.h"

namespace w2v {

// An enumeration, whose values count up from 0.
struct Choice {
  std::span<const char* const> names;
  std::function<std::optional<size_t>()> get;
  std::function<void(std::optional<size_t>)> set;
};

template <class Enum>
std::shared_ptr<Choice> Choose(Enum& value, std::span<const char* const> names) {
  return std::make_shared<Choice>(Choice{
      names, [&value] { return static_cast<size_t>(value); },
      [&value](std::optional<size_t> index) { value = static_cast<Enum>(index.value_or(0)); }});
}

template <class Enum>
std::shared_ptr<Choice> Choose(std::optional<Enum>& value, std::span<const char* const> names) {
  const auto get = [&value] {
    return value.transform([](Enum held) { return static_cast<size_t>(held); });
  };
  const auto set = [&value](std::optional<size_t> index) {
    value = index.transform([](size_t held) { return static_cast<Enum>(held); });
  };
  return std::make_shared<Choice>(Choice{names, get, set});
}

// What becomes of a setting when a run goes on from a checkpoint.
enum class Scope {
  kModel,    // A resumed run cannot change it, and a run on new text inherits it.
  kRun,      // A resumed run cannot change it.
  kProcess,  // A resumed run may change it.
};

// One setting, tied to the variable that holds it. Parsing, help and validation all read this.
struct Option {
  std::string_view name;
  std::variant<std::string*, std::vector<std::string>*, bool*, int64_t*, double*,
               std::optional<bool>*, std::optional<int64_t>*, std::optional<double>*,
               std::shared_ptr<Choice>>
      value;
  std::string_view help;
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  std::string_view alias = {};
  Scope scope = Scope::kModel;
  std::string_view expects = {};  // For a string that is not a path.
  bool is_switch = false;         // Its name alone means 1.

  Option In(Scope other) && {
    scope = other;
    return std::move(*this);
  }

  bool is_list() const { return std::holds_alternative<std::vector<std::string>*>(value); }
  bool is_path() const {
    return is_list() || (std::holds_alternative<std::string*>(value) && expects.empty());
  }

  // Parses and range-checks `text`. A list gets one more item.
  absl::Status Set(std::string_view text) const;
  // Takes the value of the same option in another table.
  void CopyFrom(const Option& other) const;
  absl::Status CheckRange() const;
  // What Set would take to give the present value. Empty if there is none.
  std::vector<std::string> Texts() const;
  // What Set takes, such as "a whole number from 1 to 10".
  std::string Expectation() const;
};

inline Option Switch(std::string_view name, bool& value, std::string_view help) {
  return {.name = name, .value = &value, .help = help, .is_switch = true};
}

using OptionTable = std::vector<Option>;

// By name or alias. Null if there is none.
const Option* FindOption(std::string_view name, const OptionTable& table);
// What may have been meant by a name that is not in the table. Empty if nothing is like it.
std::string AdviceForUnknown(std::string_view name, const OptionTable& table);
// The error for such a name.
absl::Status UnknownOption(std::string_view name, const OptionTable& table);
// A list that is given replaces the one that was there.
absl::Status Apply(const Settings& settings, const OptionTable& table);

OptionTable TrainingOptions(Options& options);
// Those that finding phrases needs, under word2phrase's names.
OptionTable PhraseOptions(Options& options);
OptionTable WalkOptions(Options& options);
OptionTable InferenceOptions(Options& options);
Option GraphOption(std::vector<std::string>& paths);
Option ThreadsOption(int64_t& threads);
Option TempDirOption(std::string& temp_dir);

}  // namespace w2v
