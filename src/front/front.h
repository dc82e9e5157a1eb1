#pragma once

#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "base/team.h"
#include "front/console.h"
#include "w2v/train.h"

namespace w2v {

// What the user must name again to finish a run.
struct Missing {
  bool corpus = false;
  bool output = false;
};

// What differs between the programs that train.
class Front {
 public:
  virtual ~Front() = default;

  virtual Console& console() = 0;
  // True if files are the only results, so a run that names no output or checkpoint gets them all
  // the same. False if the caller gets the model back.
  virtual bool always_saves() const = 0;
  // The processes that share the run, of which the first reports and saves. Null if there is one.
  virtual Team* team() const { return nullptr; }
  // A run to continue, as with -init.
  virtual std::optional<Checkpoint> earlier() { return std::nullopt; }
  virtual absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) = 0;
  // True from when there is a run to lose, until it is saved or saving could block for ever.
  virtual void SetAtStake(bool /*at_stake*/) {}
  // kCancelled stops the run, and saves it.
  virtual absl::Status OnProgress(const Progress& progress) = 0;
  // What to type to go on from the checkpoint at `path`.
  virtual std::string HowToResume(const std::string& path, Missing missing) const = 0;
};

}  // namespace w2v
