#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "corpus/encoded_text.h"
#include "w2v/options.h"
#include "w2v/phrases.h"

namespace w2v {

// A text with a token for every word and line break, from which it can be written out again.
struct WholeText {
  Vocabulary words;  // In no order. The line break is kLineBreakWord, and has no count.
  EncodedText text;
};

// The pairs that score above the options' threshold, best first.
std::vector<Phrase> FindPhrases(const WholeText& whole, const Options& options, size_t pass);

// Joins those of the phrases that belong to the pass.
absl::StatusOr<WholeText> JoinPhrases(const WholeText& whole, std::span<const Phrase> phrases,
                                      size_t pass, const std::string& temp_dir);

enum class Spelling {
  kSpaces,
  kTabs,         // A word that would be misread gets quotes, as in a TSV file.
  kWholeTokens,  // As Piece::whole_tokens says.
};

// As Spelling::kTabs has it.
void AppendCell(std::string_view word, std::string& text);

// Threads spell the parts, and the sink gets them in order, on the caller's thread.
absl::Status SpellInOrder(size_t count, const std::function<std::string(size_t)>& spell,
                          const std::function<absl::Status(std::string)>& sink);

// Passes on the text in parts that hold whole words.
absl::Status Spell(const WholeText& whole, Spelling spelling,
                   const std::function<absl::Status(std::string)>& sink);

absl::Status SaveText(const WholeText& whole, Spelling spelling, OutputFile& file);

}  // namespace w2v
