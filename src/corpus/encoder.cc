#include "corpus/encoder.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <oneapi/tbb/parallel_for_each.h>
#include <oneapi/tbb/task_group.h>

#include "base/parallel.h"
#include "base/status.h"

namespace w2v {
namespace {

constexpr WordId kDropped = std::numeric_limits<WordId>::max();
constexpr WordId kLineBreak = kDropped - 1;

// The vocabulary's id for each of a counter's.
std::vector<WordId> TranslationFor(const WordCounter& counter, const Vocabulary& vocabulary,
                                   Encoder::Kept kept) {
  const WordId unknown = kept == Encoder::kAllWords ? vocabulary.size() : kDropped;
  std::vector<WordId> ids(counter.words().size());
  tbb::parallel_for(size_t{0}, ids.size(), [&](size_t local) {
    const std::string& word = counter.words()[local];
    ids[local] = word == kLineBreakWord && kept != Encoder::kWordsAndLineBreaks
                     ? kLineBreak
                     : vocabulary.Find(word).value_or(unknown);
  });
  return ids;
}

struct Translated {
  std::vector<Token> tokens;
  bool ends_line = false;  // A line break comes after the last token.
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

}  // namespace

Encoder::Encoder(File scratch, Tokenize rule, bool pretokenized, TextRules rules)
    : scratch_(std::move(scratch)),
      counters_([=] { return WordCounter(Tokenizer(rule, pretokenized, rules)); }) {}

absl::StatusOr<Oddities> Encoder::Count(const PieceSource& text) {
  // Other threads scan one batch while this one reads and unpacks the next. A piece may hold a
  // mapping, and a process has only so many.
  const size_t batch_size = std::min(32 * tbb::this_task_arena::max_concurrency(), 4096);
  std::vector<Piece> filling;
  std::vector<Piece> scanning;
  absl::Status scanned;
  tbb::task_group scan;
  const auto next_batch = [&] {
    scan.wait();
    W2V_RETURN_IF_ERROR(scanned);
    scanning = std::exchange(filling, {});
    scan.run([&] { scanned = Scan(scanning); });
    return absl::OkStatus();
  };
  const absl::Status read = text([&](Piece piece) {
    filling.push_back(std::move(piece));
    return filling.size() < batch_size ? absl::OkStatus() : next_batch();
  });
  scan.wait();
  W2V_RETURN_IF_ERROR(read);
  W2V_RETURN_IF_ERROR(scanned);
  W2V_RETURN_IF_ERROR(Scan(filling));

  counters_.local();  // Even an empty text has a counter.
  for (WordCounter& counter : counters_) used_counters_.push_back(&counter);
  return WordCounter::Finish(used_counters_);
}

absl::Status Encoder::Scan(std::span<const Piece> batch) {
  const size_t first = pieces_.size();
  pieces_.resize(first + batch.size());
  const auto scan = [&](size_t index) -> absl::StatusOr<std::vector<WordId>> {
    WordCounter& counter = counters_.local();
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
  for (const WordCounter& counter : counters_) {
    translations[&counter] = TranslationFor(counter, vocabulary, kept);
  }
  const auto translate = [&](size_t index) -> absl::StatusOr<Translated> {
    const Scanned& piece = pieces_[index];
    std::vector<WordId> locals(piece.length);
    W2V_RETURN_IF_ERROR(scratch_.ReadAt(piece.offset, std::as_writable_bytes(std::span(locals))));
    return Translate(locals, translations.at(piece.counter));
  };
  // Pieces only shrink, so a write never reaches one that is still to be read.
  static_assert(sizeof(Token) == sizeof(WordId));
  TokenWriter writer(scratch_);
  bool line_broke = true;
  const auto append = [&](size_t /*index*/, Translated piece) {
    std::vector<Token>& tokens = piece.tokens;
    if (line_broke && !tokens.empty()) tokens.front() = Token(tokens.front().word(), true);
    line_broke = piece.ends_line || (line_broke && tokens.empty());
    return writer.Append(tokens);
  };
  W2V_RETURN_IF_ERROR(MapInOrder(pieces_.size(), translate, append));
  return writer.Finish();
}

}  // namespace w2v
