#include "w2v/tokenize.h"

#include <array>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "corpus/pieces.h"
#include "corpus/tokenizer.h"

namespace w2v {
namespace {

// Making one takes far longer than splitting a query.
Tokenizer& KeptTokenizer(Tokenize rule, TextRules rules) {
  thread_local std::array<std::optional<Tokenizer>, 8> kept;
  std::optional<Tokenizer>& tokenizer =
      kept[4 * std::to_underlying(rule) + (rules.folds_twins ? 2 : 0) +
           (rules.as_version_1 ? 1 : 0)];
  return tokenizer ? *tokenizer : tokenizer.emplace(rule, false, rules);
}

}  // namespace

std::vector<std::string> Tokenization::Split(std::string_view text) const {
  Tokenizer& tokenizer = KeptTokenizer(rule, rules);
  std::vector<std::string> words;
  std::vector<std::string> line;
  const auto end_line = [&] {
    if (phrases) line = phrases->Join(std::move(line));
    words.append_range(line | std::views::as_rvalue);
    line.clear();
  };
  const PieceSink split = [&](const Piece& piece) {
    for (const std::string_view token : tokenizer.Split(piece.text.bytes)) {
      if (IsLineEnd(token.front())) end_line();
      for (const std::string& word : tokenizer.WordsOf(token)) {
        if (word == kLineBreakWord) {
          end_line();
        } else if (word.size() <= kMaxWordBytes) {
          line.push_back(EscapeInvalid(word));
        }
      }
    }
    return absl::OkStatus();
  };
  CutText({text, nullptr}, "", split, CutsFor(rule, rules)).IgnoreError();
  end_line();
  return words;
}

}  // namespace w2v
