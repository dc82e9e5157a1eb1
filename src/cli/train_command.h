#pragma once

#include "app/session.h"
#include "cli/command.h"

namespace w2v::cli {

class TrainCommand : public Command, protected Host {
 public:
  std::string_view usage() const override;
  OptionTable flags() override { return session_.flags(); }
  absl::Status Run(const Arguments& arguments) override;

 protected:
  Console& console() override;
  bool always_saves() const override { return true; }
  void SetAtStake(bool at_stake) override;
  absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) final;
  std::string HowToResume(const std::string& path, Missing missing) const override;
  absl::Status OnProgress(const Progress& progress) override;

  virtual absl::StatusOr<Corpus> Read(const Options& options, const Reading& reading) {
    return Corpus::Read(options, reading);
  }

 private:
  Session session_{*this};
};

}  // namespace w2v::cli
