#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "w2v/train.h"

namespace w2v::cli {

// Writes a line to standard error. Control characters in it cannot reach the terminal, and a
// failure to write never costs a run.
void Say(std::string_view line);

// 1234567 as "1,234,567".
std::string Grouped(uint64_t number);

// On standard error: a bar that is redrawn on a terminal, and occasional lines elsewhere.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(int64_t epochs);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void Show(const Progress& progress);

 private:
  int64_t epochs_;
  bool terminal_;
  bool bar_drawn_ = false;
  double shown_at_ = 0;
};

}  // namespace w2v::cli
