#include "corpus/vocabulary_file.h"

#include <absl/container/flat_hash_set.h>

#include "base/compress.h"
#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/tokenizer.h"
#include "w2v/corpus.h"

namespace w2v {
namespace {

constexpr std::string_view kBlanks = " \t";

absl::StatusOr<std::vector<WordCount>> ParseVocabulary(std::string_view text,
                                                       const std::string& path) {
  std::vector<WordCount> entries;
  absl::flat_hash_set<std::string> seen;
  LineReader lines(text);
  while (const auto line = lines.Next()) {
    const std::string_view row = Trim(*line, kBlanks);
    const size_t last_field = row.find_last_of(kBlanks) + 1;
    const std::string_view word = Trim(row.substr(0, last_field), kBlanks);
    const auto count = ParseNumber<uint64_t>(row.substr(last_field));
    if (word.empty() || !count) {
      return Invalid("{}, line {}: expected a word, a space and a count, not '{:.60}'", path,
                     lines.number(), *line);
    }
    if (word == kLineBreakWord) continue;
    entries.push_back({EscapeInvalid(word), *count});
    if (!seen.insert(entries.back().word).second) {
      return Invalid("{}, line {}: '{}' is listed twice", path, lines.number(), word);
    }
  }
  return entries;
}

}  // namespace

absl::StatusOr<std::vector<WordCount>> ReadVocabularyFile(const std::string& path,
                                                          const std::string& temp_dir) {
  return ParseLines(path, temp_dir,
                    [&](std::string_view text) { return ParseVocabulary(text, path); });
}

absl::Status AddWordAndNumber(std::string_view word, uint64_t number, std::string& text) {
  if (word.empty() || word.find_first_of("\r\n") != std::string_view::npos ||
      Trim(word, kBlanks) != word)
    return Invalid("the word '{:.60}' has white space that a list of words cannot hold", word);
  text += Format("{} {}\n", word, number);
  return absl::OkStatus();
}

absl::Status SaveVocabulary(const Vocabulary& vocabulary, OutputFile& file, uint64_t line_breaks) {
  // word2vec.c takes the first word for the line break, whatever it is.
  std::string text = Format("{} {}\n", kLineBreakWord, line_breaks);
  for (const auto& [word, count] : vocabulary.entries()) {
    if (word != kLineBreakWord) W2V_RETURN_IF_ERROR(AddWordAndNumber(word, count, text));
  }
  return WriteCompressed(file, text);
}

}  // namespace w2v
