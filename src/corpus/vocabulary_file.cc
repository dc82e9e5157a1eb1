#include "corpus/vocabulary_file.h"

#include <absl/container/flat_hash_set.h>

#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/tokenizer.h"
#include "w2v/formats.h"

namespace w2v {

absl::StatusOr<std::vector<WordCount>> ReadVocabularyFile(const std::string& path,
                                                          const std::string& temp_dir) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path, temp_dir));
  std::vector<WordCount> entries;
  absl::flat_hash_set<std::string> seen;
  LineReader lines(file.bytes);
  while (const auto line = lines.Next()) {
    const auto fields = SplitFields(*line);
    const auto count = fields.size() == 2 ? ParseNumber<uint64_t>(fields[1]) : std::nullopt;
    if (!count) {
      return Invalid("{}, line {}: expected a word, a space and a count, not '{:.60}'", path,
                     lines.number(), *line);
    }
    // Other programs' words may hold Unicode spaces; no token of ours can match those.
    const bool has_space = FindSpace(fields[0]) != std::string_view::npos;
    if (has_space || fields[0] == kLineBreakWord) continue;
    std::string word = EscapeInvalid(fields[0]);
    if (!seen.insert(word).second) {
      return Invalid("{}, line {}: '{}' is listed twice", path, lines.number(), fields[0]);
    }
    entries.push_back({std::move(word), *count});
  }
  return entries;
}

absl::Status SaveVocabulary(const Vocabulary& vocabulary, OutputFile& file) {
  std::string text;
  for (const auto& [word, count] : vocabulary.entries()) {
    text += Format("{} {}\n", word, count);
  }
  return file.Write(text);
}

}  // namespace w2v
