#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

// word2vec.c's name for a line break. A text that spells it out has one there.
inline constexpr std::string_view kLineBreakWord = "</s>";

class Segmenter;

// Finds words in two stages. Split runs over all of the text, and knows only bytes. WordsOf knows
// Unicode, and needs to see each different token just once.
class Tokenizer {
 public:
  // With `pretokenized`, the text is of pieces that have whole tokens.
  Tokenizer(Tokenize rule, bool pretokenized, TextRules rules = {});
  Tokenizer(Tokenizer&& other) noexcept;
  ~Tokenizer();

  Tokenize rule() const { return rule_; }

  // The runs between bytes that always end a word. Each LF, and each CR with no LF after it, is a
  // token too. The result is valid until the next call.
  std::span<const std::string_view> Split(std::string_view text);

  // None, one or several. Invalid bytes stay in their word. The result is valid until the next
  // call.
  std::span<const std::string> WordsOf(std::string_view token);

 private:
  void AddProse(std::string_view part);

  Tokenize rule_;
  bool pretokenized_;
  TextRules rules_;
  std::array<bool, 256> separates_{};
  std::unique_ptr<Segmenter> segmenter_;

  std::vector<uint32_t> edges_;
  std::vector<std::string_view> tokens_;
  std::vector<std::string> words_;
};

}  // namespace w2v
