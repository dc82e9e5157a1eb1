#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/format.h>

#include "base/unicode.h"

namespace w2v::cli {
namespace {

std::string Clock(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string Describe(const Progress& progress, int64_t epochs) {
  const double speed = static_cast<double>(progress.tokens) / progress.seconds;
  const double left = progress.seconds * (1 - progress.fraction) / progress.fraction;
  return fmt::format(
      "{:3.0f}%  epoch {}/{}  {} words/s  loss {}  rate {:.5f}  {} left",
      std::floor(100 * progress.fraction), progress.epoch, epochs,
      speed < 1e6 ? fmt::format("{:.0f}k", speed / 1e3) : fmt::format("{:.1f}M", speed / 1e6),
      std::isnan(progress.loss) ? "-" : fmt::format("{:#.4g}", progress.loss), progress.rate,
      progress.fraction > 0 ? Clock(left) : "?");
}

// A line that wrapped could not be redrawn, so the bar gets only the room that the text leaves.
std::string WithBar(const std::string& text, double fraction) {
  constexpr int kTextRoom = 72;
  winsize window{};
  const int columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const int width = std::min(30, columns - kTextRoom - 2);
  const std::string bar =
      width < 5 ? ""
                : fmt::format("[{:<{}}] ", std::string(static_cast<size_t>(fraction * width), '='),
                              width);
  return (bar + text).substr(0, static_cast<size_t>(columns - 1));
}

}  // namespace

void Say(std::string_view line) { std::fputs((Printable(line) + '\n').c_str(), stderr); }

std::string Grouped(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

ProgressDisplay::ProgressDisplay(int64_t epochs)
    : epochs_(epochs), terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressDisplay::~ProgressDisplay() {
  if (bar_drawn_) Say("");
}

void ProgressDisplay::Show(const Progress& progress) {
  // A log gets a line for at most about twenty epochs, and one after any long silence.
  const int64_t epochs_per_line = terminal_ ? epochs_ : (epochs_ + 19) / 20;
  const bool milestone =
      progress.ends_epoch &&
      ((epochs_ - progress.epoch) % epochs_per_line == 0 || progress.fraction == 1);
  if (!milestone && progress.seconds - shown_at_ < (terminal_ ? 0.05 : 30)) return;
  shown_at_ = progress.seconds;

  const std::string text = Describe(progress, epochs_);
  if (!terminal_) return Say(text);
  std::fputs(fmt::format("\r{}\x1B[K", WithBar(text, progress.fraction)).c_str(), stderr);
  bar_drawn_ = true;
}

}  // namespace w2v::cli
