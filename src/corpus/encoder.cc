#include "corpus/encoder.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "base/batches.h"
#include "base/parallel.h"
#include "base/status.h"

namespace w2v {
namespace {

constexpr WordId kDropped = std::numeric_limits<WordId>::max();
constexpr WordId kLineBreak = kDropped - 1;

// The vocabulary's id for each of a counter's.
std::vector<WordId> TranslationFor(const WordCounter& counter, const Vocabulary& vocabulary,
                                   Encoder::Kept kept, bool drops_spelled_breaks) {
  const WordId unknown = kept == Encoder::kAllWords ? vocabulary.size() : kDropped;
  std::vector<WordId> ids(counter.words().size());
  tbb::parallel_for(size_t{0}, ids.size(), [&](size_t local) {
    const std::string& word = counter.words()[local];
    if (word == kLineBreakWord && local != WordCounter::kLineBreakId && drops_spelled_breaks) {
      ids[local] = kDropped;
    } else if (word == kLineBreakWord && kept != Encoder::kWordsAndLineBreaks) {
      ids[local] = kLineBreak;
    } else {
      ids[local] = vocabulary.Find(word).value_or(unknown);
    }
  });
  return ids;
}

struct Translated {
  std::vector<Token> tokens;
  bool ends_line = false;  // A line break comes after the last token.
  std::vector<uint64_t> line_ends = {};
};

Translated Translate(std::span<const WordId> locals, const std::vector<WordId>& translation) {
  std::vector<Token> tokens(locals.size());
  size_t count = 0;
  bool line_broke = false;
  for (const WordId local : locals) {
    const WordId word = translation[local];
    tokens[count] = Token(word, line_broke);
    count += static_cast<size_t>(word < kLineBreak);
    line_broke = word == kLineBreak || (line_broke && word == kDropped);
  }
  tokens.resize(count);
  return {std::move(tokens), line_broke};
}

std::vector<uint64_t> LineEndsOf(std::span<const WordId> locals,
                                 const std::vector<WordId>& translation) {
  std::vector<uint64_t> ends;
  for (uint64_t count = 0; const WordId local : locals) {
    if (translation[local] == kLineBreak) ends.push_back(count);
    count += static_cast<uint64_t>(translation[local] < kLineBreak);
  }
  return ends;
}

}  // namespace

Encoder::Encoder(File scratch, Tokenize rule, TextRules rules, bool lines_are_documents)
    : scratch_(std::move(scratch)),
      lines_are_documents_(lines_are_documents),
      text_counters_([=] { return WordCounter(Tokenizer(rule, false, rules)); }),
      token_counters_([=] { return WordCounter(Tokenizer(rule, true, rules)); }) {}

absl::StatusOr<Oddities> Encoder::Count(const PieceSource& text) {
  Batches<Piece> batches([this](std::span<const Piece> batch) { return Scan(batch); });
  W2V_RETURN_IF_ERROR(text([&](Piece piece) { return batches.Add(std::move(piece)); }));
  W2V_RETURN_IF_ERROR(batches.Flush());

  if (token_counters_.empty()) text_counters_.local();  // Even an empty text has a counter.
  for (WordCounter& counter : text_counters_) used_counters_.push_back(&counter);
  for (WordCounter& counter : token_counters_) used_counters_.push_back(&counter);
  return WordCounter::Finish(used_counters_);
}

absl::Status Encoder::Scan(std::span<const Piece> batch) {
  const size_t first = pieces_.size();
  pieces_.resize(first + batch.size());
  const auto scan = [&](size_t index) -> absl::StatusOr<std::vector<WordId>> {
    WordCounter& counter = (batch[index].whole_tokens ? token_counters_ : text_counters_).local();
    pieces_[first + index].counter = &counter;
    return counter.Scan(batch[index], first + index);
  };
  return MapInOrder(batch.size(), scan, [&](size_t index, const std::vector<WordId>& ids) {
    Scanned& piece = pieces_[first + index];
    piece.length = ids.size();
    piece.offset = std::exchange(written_, written_ + ids.size() * sizeof(WordId));
    return scratch_.WriteAt(piece.offset, std::as_bytes(std::span(ids)));
  });
}

uint64_t Encoder::HashOfCounts() const {
  // A sum, which is the same however the counters shared the text.
  std::atomic<uint64_t> total = 0;
  tbb::parallel_for_each(used_counters_, [&](const WordCounter* counter) {
    uint64_t sum = 0;
    for (const auto [word, count] : counter->counted_words()) {
      if (word != kLineBreakWord) sum += count * StableHash::Of(word);
    }
    total += sum;
  });
  return total;
}

absl::StatusOr<EncodedText> Encoder::Encode(const Vocabulary& vocabulary, Kept kept) {
  absl::flat_hash_map<const WordCounter*, std::vector<WordId>> translations;
  for (const WordCounter* counter : used_counters_)
    translations[counter] = TranslationFor(*counter, vocabulary, kept, lines_are_documents_);
  const auto translate = [&](size_t index) -> absl::StatusOr<Translated> {
    const Scanned& piece = pieces_[index];
    std::vector<WordId> locals(piece.length);
    W2V_RETURN_IF_ERROR(scratch_.ReadAt(piece.offset, std::as_writable_bytes(std::span(locals))));
    Translated translated = Translate(locals, translations.at(piece.counter));
    if (lines_are_documents_)
      translated.line_ends = LineEndsOf(locals, translations.at(piece.counter));
    return translated;
  };
  // Pieces only shrink, so a write never reaches one that is still to be read.
  static_assert(sizeof(Token) == sizeof(WordId));
  TokenWriter writer(scratch_);
  bool line_broke = true;
  const auto append = [&](size_t /*index*/, Translated piece) {
    std::vector<Token>& tokens = piece.tokens;
    if (line_broke && !tokens.empty()) tokens.front() = Token(tokens.front().word(), true);
    line_broke = piece.ends_line || (line_broke && tokens.empty());
    for (const uint64_t end : piece.line_ends) line_ends_.push_back(writer.tokens() + end);
    return writer.Append(tokens);
  };
  W2V_RETURN_IF_ERROR(MapInOrder(pieces_.size(), translate, append));
  return writer.Finish();
}

}  // namespace w2v
