#pragma once

#include <memory>
#include <string_view>

#include <absl/status/status.h>

#include "cli/flags.h"
#include "options/table.h"

namespace w2v::cli {

class Command {
 public:
  virtual ~Command() = default;

  // The top of its help.
  virtual std::string_view usage() const = 0;
  // Tied to the command's own settings.
  virtual OptionTable flags() = 0;
  virtual absl::Status Run(const Arguments& arguments) = 0;
};

std::unique_ptr<Command> MakeTrainCommand();
std::unique_ptr<Command> MakeSimilarCommand();
std::unique_ptr<Command> MakeEvalCommand();

}  // namespace w2v::cli
