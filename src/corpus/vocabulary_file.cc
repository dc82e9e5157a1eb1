#include "corpus/vocabulary_file.h"

#include <iterator>

#include <absl/container/flat_hash_set.h>

#include "base/file.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/tokenizer.h"
#include "w2v/formats.h"

namespace w2v {

absl::StatusOr<std::vector<WordCount>> ReadVocabularyFile(const std::string& path,
                                                          const std::string& temp_dir) {
  W2V_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path, temp_dir));
  W2V_RETURN_IF_ERROR(CheckPlainText(file.bytes(), path));
  std::vector<WordCount> entries;
  absl::flat_hash_set<std::string> seen;
  LineReader lines(file.bytes());
  while (const auto line = lines.Next()) {
    const auto fields = SplitFields(*line);
    const auto count = fields.size() == 2 ? ParseNumber<uint64_t>(fields[1]) : std::nullopt;
    if (!count) {
      return Invalid("{}, line {}: expected a word, a space and a count, not '{:.60}'", path,
                     lines.number(), *line);
    }
    // Other programs' words may hold Unicode spaces; no token of ours can match those.
    CleanWords clean = Clean(fields[0]);
    const bool has_space =
        clean.words.size() != 1 || (!clean.escaped && clean.words[0] != fields[0]);
    if (has_space || fields[0] == kLineBreakWord) continue;
    if (!seen.insert(clean.words[0]).second) {
      return Invalid("{}, line {}: '{}' is listed twice", path, lines.number(), fields[0]);
    }
    entries.push_back({std::move(clean.words[0]), *count});
  }
  return entries;
}

absl::Status SaveVocabulary(const Vocabulary& vocabulary, OutputFile& file) {
  std::string text;
  for (const auto& [word, count] : vocabulary.entries()) {
    fmt::format_to(std::back_inserter(text), "{} {}\n", word, count);
  }
  return file.Write([&](const OutputFile::Sink& sink) { return sink(text); });
}

}  // namespace w2v
