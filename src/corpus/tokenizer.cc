#include "corpus/tokenizer.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "base/unicode.h"
#include "corpus/pieces.h"
#include "corpus/segmenter.h"

namespace w2v {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\r\x1C\x1D\x1E\x1F";
// By Unicode's rules, the first are never part of a word, and the second only between letters or
// digits.
constexpr std::string_view kNeverInWords = "!#$%&()*+-/<=>?[\\]^`{|}~";
constexpr std::string_view kOnlyInsideWords = "\",.:;";

}  // namespace

Tokenizer::Tokenizer(Tokenize rule, bool pretokenized, TextRules rules)
    : rule_(rule), pretokenized_(pretokenized), rules_(rules) {
  const auto separate = [&](std::string_view bytes) {
    for (const unsigned char byte : bytes) separates_[byte] = true;
  };
  separate(pretokenized ? std::string_view(&kGivenTokenEnd, 1) : kSpaces);
  if (rule == Tokenize::kWords) {
    separate(kNeverInWords);
    segmenter_ = std::make_unique<Segmenter>();
  }
}

Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::span<const std::string_view> Tokenizer::Split(std::string_view text) {
  // Starts and ends of tokens, in turn. A branch here would be mispredicted once for each token.
  edges_.resize(std::max(edges_.size(), text.size() + 2));
  uint32_t* const edges = edges_.data();
  size_t count = 0;
  bool in_gap = true;
  for (uint32_t at = 0; at < text.size(); ++at) {
    const bool separates = separates_[static_cast<unsigned char>(text[at])];
    edges[count] = at;
    count += static_cast<size_t>(separates != in_gap);
    in_gap = separates;
  }
  edges[count] = edges[count + 1] = static_cast<uint32_t>(text.size());

  tokens_.resize(std::max(tokens_.size(), text.size()));
  std::string_view* token = tokens_.data();
  for (size_t edge = 0, gap = 0; edge <= count + 1; gap = edges[edge + 1], edge += 2) {
    for (; gap < edges[edge]; ++gap) {
      if (IsLineEnd(text[gap]) && text.substr(gap, 2) != "\r\n") *token++ = {&text[gap], 1};
    }
    if (edge >= count) break;
    *token++ = {&text[edges[edge]], edges[edge + 1] - edges[edge]};
  }
  return {tokens_.data(), token};
}

std::span<const std::string> Tokenizer::WordsOf(std::string_view token) {
  words_.clear();
  const auto add = [&](std::string_view part) {
    if (rule_ == Tokenize::kWords) return AddProse(part);
    words_.emplace_back(part);
  };
  const auto is_graphic = [](unsigned char byte) { return absl::ascii_isgraph(byte); };
  if ((pretokenized_ && rule_ == Tokenize::kSpaces) || std::ranges::all_of(token, is_graphic)) {
    add(token);
  } else if (rule_ == Tokenize::kWords && rules_.folds_twins) {
    for (const std::string_view part : SplitAtSpaces(token)) {
      // A few Arabic ligatures stand for several words.
      const std::string folded = FoldTwins(part);
      std::ranges::for_each(SplitAtSpaces(folded), add);
    }
  } else {
    for (const std::string_view part : SplitAtSpaces(token)) add(part);
  }
  return words_;
}

void Tokenizer::AddProse(std::string_view part) {
  part = Trim(part, kOnlyInsideWords);
  if (part.empty()) return;
  const auto is_alphanumeric = [](unsigned char byte) { return absl::ascii_isalnum(byte); };
  // Invalid bytes stay in their word, unless that would then be too long to keep.
  const bool may_stay_whole = part.size() <= kMaxWordBytes || rules_.as_version_1;
  if (std::ranges::all_of(part, is_alphanumeric) || (may_stay_whole && !IsValidText(part))) {
    words_.push_back(FoldCase(part));
  } else {
    segmenter_->AddWords(part, words_);
  }
}

}  // namespace w2v
