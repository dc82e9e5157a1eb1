#include "corpus/word_counter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/unicode.h"

namespace w2v {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kPackedBytes = 16;

// For each length, the bits of a 16-byte load that belong to a word so long.
constexpr auto kMasks = [] {
  std::array<std::array<uint64_t, 2>, kPackedBytes> masks{};
  for (size_t length = 0; length < kPackedBytes; ++length) {
    for (size_t byte = 0; byte < length; ++byte) {
      masks[length][byte / 8] |= uint64_t{0xFF} << (byte % 8 * 8);
    }
  }
  return masks;
}();

bool IsPlainAscii(std::string_view token) {
  return std::ranges::all_of(token, [](unsigned char byte) { return byte != 0 && byte < 0x80; });
}

}  // namespace

WordCounter::WordCounter(std::string_view text) : text_(text) {
  Insert(kLineBreakWord);
  for (const std::string_view line_end : {"\n", "\r"}) short_ids_[Pack(line_end, 1)] = kLineBreak;
}

inline WordCounter::ShortWord WordCounter::Pack(std::string_view word, size_t readable_bytes) {
  std::array<uint64_t, 2> halves{};
  // A copy of fixed size is two loads; one of any size is a call.
  if (readable_bytes >= kPackedBytes) {
    std::memcpy(halves.data(), word.data(), kPackedBytes);
  } else {
    std::memcpy(halves.data(), word.data(), word.size());
  }
  const auto& mask = kMasks[word.size()];
  return {halves[0] & mask[0], (halves[1] & mask[1]) | uint64_t{word.size()} << 56};
}

inline const WordId* WordCounter::Find(std::string_view word, size_t readable_bytes) const {
  const auto find = [](const auto& ids, const auto& key) {
    const auto found = ids.find(key);
    return found == ids.end() ? nullptr : &found->second;
  };
  return word.size() < kPackedBytes ? find(short_ids_, Pack(word, readable_bytes))
                                    : find(long_ids_, word);
}

inline void WordCounter::Count(WordId id) {
  ++counts_[id];
  scanned_.push_back(id);
}

std::vector<WordId> WordCounter::Scan(size_t begin, size_t end) {
  const std::vector<std::string_view>& tokens = tokenizer_.Split(text_, begin, end);
  scanned_.reserve(tokens.size());
  for (const std::string_view token : tokens) {
    const WordId* id = Find(token, static_cast<size_t>(text_.end() - token.data()));
    if (id != nullptr) {
      Count(*id);
    } else {
      CountUnseen(token);
    }
  }
  return std::exchange(scanned_, {});
}

// Only clean words enter the tables, so a token that is found there needs no Unicode check.
void WordCounter::CountUnseen(std::string_view token) {
  if (IsPlainAscii(token)) return Count(Insert(token));
  const CleanWords clean = Clean(token);
  if (clean.escaped) Merge({1, static_cast<uint64_t>(token.data() - text_.data())}, escaped_);
  for (const std::string& word : clean.words) {
    const WordId* id = Find(word, word.size());
    Count(id != nullptr ? *id : Insert(word));
  }
}

WordId WordCounter::Insert(std::string_view word) {
  const auto id = static_cast<WordId>(words_.size());
  const std::string& stored = words_.emplace_back(word);
  counts_.push_back(0);
  if (word.size() < kPackedBytes) {
    short_ids_[Pack(word, word.size())] = id;
  } else {
    long_ids_[stored] = id;
  }
  return id;
}

void Merge(const EscapedWords& more, EscapedWords& total) {
  if (more.count == 0) return;
  if (total.count == 0 || more.first_offset < total.first_offset) {
    total.first_offset = more.first_offset;
  }
  total.count += more.count;
}

}  // namespace w2v
