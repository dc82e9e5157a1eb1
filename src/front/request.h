#pragma once

#include <cstdint>
#include <string>

#include "front/export.h"
#include "options/table.h"
#include "w2v/options.h"

namespace w2v {

// All that the flags of a training run ask for. The tables are tied to these fields.
struct Request {
  OptionTable flags();
  // Those that a checkpoint keeps in its notes.
  OptionTable OutputFlags();

  Options options;
  std::string output;
  Export vectors;
  int64_t classes = 0;
  std::string save_vocab;
  std::string save_phrases;
  std::string log_dir;
  int64_t debug = 2;
  std::string checkpoint;
  double checkpoint_every = 600;
  std::string resume;
  std::string init;
};

}  // namespace w2v
