#include "cli/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <string_view>

namespace w2v::cli {
namespace {

std::atomic<int> noted = 0;

void Note(int signal) { noted = signal; }

void ExitCutShort(int /*signal*/) {
  static std::atomic_flag reported;
  while (reported.test_and_set()) pause();  // Several threads may fault at once.
  constexpr std::string_view kMessage =
      "w2v-fast: an input was cut short while it was being read, or its disk failed\n";
  [[maybe_unused]] const ssize_t ignored = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(EXIT_FAILURE);
}

}  // namespace

void ReportFileSignals() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, ExitCutShort);
}

void DeferStopSignals(bool defer) {
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  static std::array<decltype(SIG_DFL), kSignals.size()> earlier{};
  static bool deferring = false;
  if (defer == deferring) return;
  deferring = defer;
  for (const auto [signal, old] : std::views::zip(kSignals, earlier)) {
    old = std::signal(signal, !defer ? old : signal == SIGPIPE ? SIG_IGN : Note);
    if (defer && signal == SIGHUP && old == SIG_IGN)
      std::signal(signal, SIG_IGN);  // As nohup asks.
  }
}

int StopSignal() { return noted; }

void RaiseStopSignal() {
  if (noted == 0) return;
  std::signal(noted, SIG_DFL);
  std::raise(noted);
}

}  // namespace w2v::cli
