#include "options/input.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"

namespace w2v {

std::optional<Gap> GapOf(const Options& options) {
  // pandas spells minutes "min".
  std::string text = absl::StrReplaceAll(FoldCase(options.gap), {{"min", "m"}, {" ", ""}});
  if (const auto number = ParseNumber<double>(text))
    return std::isfinite(*number) && *number >= 0 ? std::optional(Gap{*number}) : std::nullopt;
  // Abseil's longest unit is the hour.
  const int hours = text.ends_with('d') ? 24 : text.ends_with('w') ? 7 * 24 : 1;
  if (hours > 1) text.back() = 'h';
  absl::Duration length;
  if (!absl::ParseDuration(text, &length) || length < absl::ZeroDuration()) return std::nullopt;
  return Gap{absl::ToDoubleSeconds(hours * length), true};
}

std::string SeparatorOf(const Options& options) {
  return options.separator == "tab" || options.separator == "\\t" ? "\t" : options.separator;
}

absl::Status CheckInputOptions(const Options& options) {
  if (!options.gap.empty() && !GapOf(options)) {
    return Invalid("-gap takes a time such as 90s, 30m, 2h, 1d or 1w, or a number, not '{}'",
                   options.gap);
  }
  const std::string separator = SeparatorOf(options);
  const auto starts_character = [](unsigned char byte) { return byte >> 6 != 2; };
  if (std::ranges::count_if(separator, starts_character) > 1 || !IsValidText(separator) ||
      separator.find_first_of("\"\r\n") != std::string::npos) {
    return Invalid("-separator takes one character that is not a quote or a line end, not '{}'",
                   options.separator);
  }
  return absl::OkStatus();
}

}  // namespace w2v
