#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "w2v/embeddings.h"
#include "w2v/output_file.h"
#include "w2v/vocabulary.h"

namespace w2v {

// word2vec's two layouts (see docs/files.md), and the numbers alone, between tabs.
enum class VectorFormat { kText, kBinary, kTsv };

// Refuses values that are not finite. `threads` 0 means all cores.
absl::Status SaveVectors(const Embeddings& embeddings, VectorFormat format, OutputFile& file,
                         int threads = 0);

// Reads either of word2vec's layouts, or text with no header, whatever the file's name.
absl::StatusOr<Embeddings> LoadVectors(const std::string& path, int threads = 0);

// A word and its count on each line, as Options::read_vocab takes them.
absl::Status SaveVocabulary(const Vocabulary& vocabulary, OutputFile& file);

}  // namespace w2v
