#include "app/console.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/format.h"
#include "base/unicode.h"

namespace w2v {
namespace {

std::string Clock(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return Format("{}:{:02}", whole / 60, whole % 60);
  return Format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string Describe(const Progress& progress, int64_t epochs) {
  const double speed = progress.tokens_per_second;
  return Format("{:3.0f}%  epoch {}/{}  {} words/s  loss {}  rate {:.5f}  {} left",
                std::floor(100 * progress.fraction), progress.epoch, epochs,
                speed < 1e6 ? Format("{:.0f}k", speed / 1e3) : Format("{:.1f}M", speed / 1e6),
                std::isnan(progress.loss) ? "-" : Format("{:#.4g}", progress.loss), progress.rate,
                std::isfinite(progress.seconds_left) ? Clock(progress.seconds_left) : "?");
}

// A line that wrapped could not be redrawn, so the bar gets only the room that the text leaves.
std::string WithBar(const std::string& text, double fraction, int columns) {
  constexpr int kTextRoom = 72;
  const int width = std::min(30, columns - kTextRoom - 2);
  const std::string bar =
      width < 5
          ? ""
          : Format("[{:<{}}] ", std::string(static_cast<size_t>(fraction * width), '='), width);
  // Spaces cover the last line; notebooks know no code that erases it.
  const int length = std::min(columns - 1, kTextRoom + static_cast<int>(bar.size()));
  return Format("{0:<{1}.{1}}", bar + text, length);
}

}  // namespace

void Console::Say(std::string_view line) {
  EndBar();
  Write(Printable(line) + '\n');
}

void Console::Warn(std::string_view problem) { Say(Format("w2v-fast: warning: {}", problem)); }

void Console::Show(const Progress& progress, int64_t epochs) {
  // A log gets a line for at most about twenty epochs, and one after any long silence.
  const int columns = Columns();
  const int64_t epochs_per_line = columns > 0 ? epochs : (epochs + 19) / 20;
  const bool milestone = progress.ends_epoch && ((epochs - progress.epoch) % epochs_per_line == 0 ||
                                                 progress.fraction == 1);
  if (!milestone && progress.seconds - shown_at_ < (columns > 0 ? 0.05 : 30)) return;
  shown_at_ = progress.seconds;

  const std::string text = Describe(progress, epochs);
  if (columns == 0) return Say(text);
  Write('\r' + WithBar(text, progress.fraction, columns));
  bar_drawn_ = true;
}

void Console::EndBar() {
  if (std::exchange(bar_drawn_, false)) Write("\n");
}

std::string Grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3;) digits.insert(end -= 3, 1, ',');
  return digits;
}

std::string ShellQuoted(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '/' || byte == '-' || byte == '_';
  });
  if (plain) return std::string(text);
  return Format("'{}'", absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}}));
}

}  // namespace w2v
