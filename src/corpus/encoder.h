#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "base/file.h"
#include "corpus/encoded_text.h"
#include "corpus/word_counter.h"

namespace w2v {

// Counts a text while writing it to a scratch file as local ids, then translates those in place.
class Encoder {
 public:
  Encoder(std::string_view text, File scratch);

  absl::Status Count();
  // After Count.
  std::vector<const WordCounter*> counters() const;
  // Other words are dropped, or else take the id one past the vocabulary's last.
  absl::StatusOr<EncodedText> Encode(const Vocabulary& vocabulary, bool keep_unknown);

 private:
  // The local ids of one piece of the text.
  struct Piece {
    const WordCounter* counter = nullptr;
    uint64_t offset = 0;  // In the scratch file, in bytes.
    size_t length = 0;    // In ids.
  };

  std::string_view text_;
  File scratch_;
  std::vector<Piece> pieces_;
  tbb::enumerable_thread_specific<WordCounter> counters_;
};

}  // namespace w2v
