#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <absl/status/status.h>

#include "w2v/options.h"

namespace w2v {

// One setting, tied to the variable that holds it. Parsing, help and validation all read this.
struct Option {
  std::string_view name;
  std::variant<std::string*, bool*, int64_t*, double*, std::optional<bool>*,
               std::optional<int64_t>*, std::optional<double>*>
      value;
  std::string_view help;
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  std::string_view alias = {};

  // Parses and range-checks `text`.
  absl::Status Set(std::string_view text) const;
  absl::Status CheckRange() const;
  // Empty if there is no value.
  std::string ValueText() const;
  // What Set takes, such as "a whole number from 1 to 10".
  std::string Expectation() const;
};

using OptionTable = std::vector<Option>;

OptionTable TrainingOptions(Options& options);
Option ThreadsOption(int64_t& threads);

}  // namespace w2v
