#pragma once

#include <cstdlib>
#include <string>

#include "base/format.h"
#include "support/support.h"

namespace w2v::test {

// Runs the built command from bash, in a folder that holds in.txt.
class CommandTest : public testing::Test {
 protected:
  CommandTest() { folder_.Write("in.txt", TopicText{5, 10, 1000, 10}.Generate()); }

  // `w2v` and $W2V are the command, and `train` a small, repeatable run of it.
  bool Run(const std::string& script) {
    const Folder streams;
    streams.Write("script", Format("set -e -o pipefail; cd '{}'\n"
                                   "W2V='{}'; w2v() {{ \"$W2V\" \"$@\"; }}\n"
                                   "train() {{ w2v -threads 1 -size 8 -sample 0 \"$@\"; }}\n{}",
                                   folder_ / "", W2V_COMMAND, script));
    // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell scripts.
    const int status = std::system(
        Format("bash '{0}script' </dev/null >'{0}out' 2>'{0}err'", streams / "").c_str());
    out_ = streams.Read("out");
    err_ = streams.Read("err");
    return status == 0;
  }

  Folder folder_;
  std::string out_;
  std::string err_;
};

}  // namespace w2v::test
