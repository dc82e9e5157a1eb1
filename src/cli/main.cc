#include <string_view>
#include <vector>

#include "cli/run.h"

int main(int argc, char** argv) {
  return w2v::cli::Main(std::vector<std::string_view>(argv + 1, argv + argc));
}
