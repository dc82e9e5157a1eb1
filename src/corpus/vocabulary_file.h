#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/vocabulary.h"

namespace w2v {

// Reads what SaveVocabulary or word2vec.c wrote, in the file's order and without "</s>".
absl::StatusOr<std::vector<WordCount>> ReadVocabularyFile(const std::string& path,
                                                          const std::string& temp_dir);

}  // namespace w2v
