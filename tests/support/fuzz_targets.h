#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace w2v::test {

// A reader under test. `run` throws if the reader accepts the bytes but breaks a promise.
struct FuzzTarget {
  std::string name;
  bool (*run)(std::string_view bytes);  // True if the reader accepted them.
  std::vector<std::string> samples;
};

std::vector<FuzzTarget> FuzzTargets();

}  // namespace w2v::test
