#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/vocabulary.h"

namespace w2v {

// Reads what SaveVocabulary or word2vec.c wrote, in the file's order and without "</s>".
absl::StatusOr<std::vector<WordCount>> ReadVocabularyFile(const std::string& path,
                                                          const std::string& temp_dir);

// Adds a line of such a file. Refuses a word that would not read back as it is.
absl::Status AddWordAndNumber(std::string_view word, uint64_t number, std::string& text);

}  // namespace w2v
