#include "corpus/encoder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "base/parallel.h"
#include "base/status.h"

namespace w2v {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 17;
constexpr WordId kDropped = std::numeric_limits<WordId>::max();

// The vocabulary's id for each of a counter's.
std::vector<WordId> TranslationFor(const WordCounter& counter, const Vocabulary& vocabulary,
                                   WordId unknown) {
  std::vector<WordId> ids(counter.words().size(), kDropped);
  tbb::parallel_for(size_t{WordCounter::kLineBreak + 1}, ids.size(), [&](size_t local) {
    ids[local] = vocabulary.Find(counter.words()[local]).value_or(unknown);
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
    count += static_cast<size_t>(word != kDropped);
    line_broke = local == WordCounter::kLineBreak || (line_broke && word == kDropped);
  }
  tokens.resize(count);
  return {std::move(tokens), line_broke};
}

}  // namespace

Encoder::Encoder(std::string_view text, File scratch)
    : text_(text),
      scratch_(std::move(scratch)),
      pieces_(DivideUp(text.size(), kPieceBytes)),
      counters_([text] { return WordCounter(text); }) {}

absl::Status Encoder::Count() {
  uint64_t written = 0;
  const auto scan = [&](size_t index) -> absl::StatusOr<std::vector<WordId>> {
    WordCounter& counter = counters_.local();
    pieces_[index].counter = &counter;
    const size_t begin = index * kPieceBytes;
    return counter.Scan(begin, std::min(begin + kPieceBytes, text_.size()));
  };
  return MapInOrder(pieces_.size(), scan, [&](size_t index, const std::vector<WordId>& ids) {
    pieces_[index].length = ids.size();
    pieces_[index].offset = std::exchange(written, written + ids.size() * sizeof(WordId));
    return scratch_.WriteAt(pieces_[index].offset, std::as_bytes(std::span(ids)));
  });
}

std::vector<const WordCounter*> Encoder::counters() const {
  std::vector<const WordCounter*> all;
  for (const WordCounter& counter : counters_) all.push_back(&counter);
  return all;
}

absl::StatusOr<EncodedText> Encoder::Encode(const Vocabulary& vocabulary, bool keep_unknown) {
  const WordId unknown = keep_unknown ? static_cast<WordId>(vocabulary.size()) : kDropped;
  absl::flat_hash_map<const WordCounter*, std::vector<WordId>> translations;
  for (const WordCounter& counter : counters_) {
    translations[&counter] = TranslationFor(counter, vocabulary, unknown);
  }
  const auto translate = [&](size_t index) -> absl::StatusOr<Translated> {
    const Piece& piece = pieces_[index];
    std::vector<WordId> locals(piece.length);
    W2V_RETURN_IF_ERROR(scratch_.ReadAt(piece.offset, std::as_writable_bytes(std::span(locals))));
    return Translate(locals, translations.at(piece.counter));
  };
  // Pieces only shrink, so a write never reaches one that is still to be read.
  static_assert(sizeof(Token) == sizeof(WordId));
  size_t written = 0;
  bool line_broke = true;
  const auto append = [&](size_t /*index*/, Translated piece) {
    std::vector<Token>& tokens = piece.tokens;
    if (line_broke && !tokens.empty()) tokens.front() = Token(tokens.front().word(), true);
    line_broke = piece.ends_line || (line_broke && tokens.empty());
    const size_t first = std::exchange(written, written + tokens.size());
    return scratch_.WriteAt(first * sizeof(Token), std::as_bytes(std::span(tokens)));
  };
  W2V_RETURN_IF_ERROR(MapInOrder(pieces_.size(), translate, append));
  W2V_ASSIGN_OR_RETURN(MappedFile file, scratch_.Map());
  return EncodedText(std::move(file), written);
}

}  // namespace w2v
