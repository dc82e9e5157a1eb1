#pragma once

#include <memory>
#include <string_view>

#include <absl/status/statusor.h>

#include "cli/flags.h"
#include "options/table.h"
#include "w2v/checkpoint.h"
#include "w2v/search.h"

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

// A command that reads vector files.
class VectorCommand : public Command {
 public:
  OptionTable flags() final;

 protected:
  virtual OptionTable own_flags() = 0;
  absl::StatusOr<Embeddings> Load(const std::string& path,
                                  WhichVectors which = WhichVectors::kInput,
                                  std::optional<Checkpoint>* model = nullptr) const;
  absl::StatusOr<WordSpace> LoadSpace(const std::string& path) const;
  const std::string& temp_dir() const { return temp_dir_; }
  int threads() const { return static_cast<int>(threads_); }

 private:
  int64_t limit_ = 0;
  int64_t threads_ = 0;
  std::string temp_dir_;
};

// An error if the word was never trained, and one with near spellings if it has no vector.
absl::Status CheckKnown(const WordSpace& space, const std::string& word);

std::unique_ptr<Command> MakeTrainCommand();
std::unique_ptr<Command> MakeSimilarCommand();
std::unique_ptr<Command> MakeAnalogyCommand();
std::unique_ptr<Command> MakeEvalCommand();
std::unique_ptr<Command> MakeConvertCommand();
std::unique_ptr<Command> MakeClusterCommand();
std::unique_ptr<Command> MakePlotCommand();
std::unique_ptr<Command> MakePhrasesCommand();
std::unique_ptr<Command> MakeWalksCommand();
std::unique_ptr<Command> MakeInferCommand();

}  // namespace w2v::cli
