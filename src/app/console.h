#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "w2v/train.h"

namespace w2v {

// Where messages for the user go.
class Console {
 public:
  virtual ~Console() = default;

  // Control characters in the line cannot reach the terminal.
  void Say(std::string_view line);
  virtual void Warn(std::string_view problem);

  // A bar that is redrawn on a terminal, and occasional lines elsewhere.
  void Show(const Progress& progress, int64_t epochs);
  void EndBar();

 protected:
  // A failure to write must never cost a run.
  virtual void Write(const std::string& text) = 0;
  // 0 if a line cannot be redrawn.
  virtual int Columns() = 0;

 private:
  bool bar_drawn_ = false;
  double shown_at_ = 0;
};

// 1234567 as "1,234,567".
std::string Grouped(uint64_t number);

// As one word of a shell command.
std::string ShellQuoted(std::string_view text);

}  // namespace w2v
