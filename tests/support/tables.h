#pragma once

#include <string>

#include "support/support.h"

namespace w2v::test {

// Reads files of a folder with the options of a test.
class TableFixture : public testing::Test {
 protected:
  TableFixture() {
    options_.min_count = 1;
    options_.threads = 0;
  }

  absl::StatusOr<Corpus> Read(const std::string& name, std::string_view bytes) {
    options_.inputs = {folder_.Write(name, bytes)};
    return Corpus::Read(options_);
  }

  // The lines, or else the error.
  std::string Lines(const std::string& name, std::string_view bytes) {
    const absl::StatusOr<Corpus> corpus = Read(name, bytes);
    return corpus.ok() ? Decode(*corpus) : ErrorOf(corpus);
  }

  Folder folder_;
  Options options_;
};

}  // namespace w2v::test
