#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace w2v::cli {
namespace {

class Terminal : public Console {
  void Write(const std::string& text) override { std::fputs(text.c_str(), stderr); }

  int Columns() override {
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return 0;
    return window.ws_col > 0 ? window.ws_col : 80;
  }
};

}  // namespace

Console& StandardError() {
  static Terminal terminal;
  return terminal;
}

}  // namespace w2v::cli
