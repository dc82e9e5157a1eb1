#pragma once

#include <optional>

#include <absl/status/status.h>

#include "options/table.h"
#include "w2v/formats.h"

namespace w2v {

// The flags that say what a vector file holds.
struct Export {
  std::optional<VectorFormat> format;
  std::optional<bool> binary;
  WhichVectors which = WhichVectors::kInput;

  bool subwords = false;  // Whether there is a model with them.

  OptionTable flags();
  // -format, else -binary, else the name's extension.
  VectorFormat FormatFor(const std::string& path) const;
  // Whether the format can go to the file.
  absl::Status Check(const OutputFile& file) const;
  // Whether these words can. An output that the user has not `named` takes a free name for its
  // list.
  absl::Status CheckWords(const OutputFile& file, const Vocabulary& words, size_t columns,
                          bool named) const;
  absl::Status Save(const Embeddings& embeddings, const std::optional<Checkpoint>& model,
                    OutputFile& file, int threads) const;
};

const char* Name(VectorFormat format);

}  // namespace w2v
