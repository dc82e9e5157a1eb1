#include "corpus/whole_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>

#include "base/compress.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/joining.h"
#include "corpus/pieces.h"
#include "corpus/tokenizer.h"

namespace w2v {
namespace {

uint64_t PairOf(WordId first, WordId second) { return uint64_t{first} << 32 | second; }

// Each shard's table is small enough to stay in the cache while its pairs are counted.
constexpr size_t kShards = 512;
using PairCounts = std::vector<absl::flat_hash_map<uint64_t, uint64_t>>;

PairCounts CountPairs(std::span<const Token> tokens, const std::vector<uint8_t>& eligible) {
  constexpr size_t kChunksPerRound = 32;
  const Chunking chunks{tokens.size() - 1, size_t{1} << 17};
  PairCounts counts(kShards);
  std::vector<std::array<std::vector<uint64_t>, kShards>> dealt(kChunksPerRound);
  for (size_t first = 0; first < chunks.chunks(); first += kChunksPerRound) {
    AllowInterrupt();
    tbb::parallel_for(first, std::min(first + kChunksPerRound, chunks.chunks()), [&](size_t chunk) {
      for (size_t at = chunks[chunk].begin; at < chunks[chunk].end; ++at) {
        const WordId a = tokens[at].word();
        const WordId b = tokens[at + 1].word();
        if ((eligible[a] & eligible[b]) != 0) {
          dealt[chunk - first][(31 * size_t{a} + b) % kShards].push_back(PairOf(a, b));
        }
      }
    });
    tbb::parallel_for(size_t{0}, kShards, [&](size_t shard) {
      for (auto& chunk : dealt) {
        for (const uint64_t pair : chunk[shard]) ++counts[shard][pair];
        chunk[shard].clear();
      }
    });
  }
  return counts;
}

bool NeedsQuotes(std::string_view word) {
  return word.starts_with('"') ||
         std::ranges::any_of(word, [](char byte) { return byte == '\t' || IsLineEnd(byte); });
}

}  // namespace

std::vector<Phrase> FindPhrases(const WholeText& whole, const Options& options, size_t pass) {
  const auto words = whole.words.entries();
  const auto total = static_cast<double>(whole.words.total_count());
  const auto least = static_cast<double>(std::max<int64_t>(1, options.min_count));
  const double threshold = Recipe(options).phrase_threshold;
  std::vector<uint8_t> eligible;
  for (const WordCount& word : words)
    eligible.push_back(static_cast<double>(word.count) >= least ? 1 : 0);

  const auto score = [&](double both, double a, double b) {
    if (options.phrase_score == PhraseScore::kWord2phrase) return (both - least) * total / (a * b);
    return std::log(both * total / (a * b)) / -std::log(both / total);
  };
  std::vector<Phrase> phrases;
  for (const auto& shard : CountPairs(whole.text.tokens(), eligible)) {
    for (const auto& [pair, count] : shard) {
      if (static_cast<double>(count) < least) continue;
      const WordCount& a = words[pair >> 32];
      const WordCount& b = words[static_cast<WordId>(pair)];
      const double value = score(count, a.count, b.count);
      if (value > threshold) phrases.push_back({a.word, b.word, pass, value});
    }
  }
  std::ranges::sort(phrases, [](const Phrase& a, const Phrase& b) {
    return std::tie(b.score, a.first, a.second) < std::tie(a.score, b.first, b.second);
  });
  return phrases;
}

absl::StatusOr<WholeText> JoinPhrases(const WholeText& whole, std::span<const Phrase> phrases,
                                      size_t pass, const std::string& temp_dir) {
  std::vector<WordCount> words;
  for (const WordCount& entry : whole.words.entries()) words.push_back({entry.word});
  absl::flat_hash_map<uint64_t, WordId> joins;
  absl::flat_hash_map<std::string, WordId> new_words;
  for (const Phrase& phrase : phrases) {
    const auto a = whole.words.Find(phrase.first);
    const auto b = whole.words.Find(phrase.second);
    if (phrase.pass != pass || !a || !b || phrase.first == kLineBreakWord ||
        phrase.second == kLineBreakWord)
      continue;
    std::string word = Joined(phrase.first, phrase.second);
    if (word.size() > kMaxWordBytes) continue;
    const std::optional<WordId> known = whole.words.Find(word);
    const WordId id = known ? *known : new_words.try_emplace(word, words.size()).first->second;
    if (id == words.size()) words.push_back({std::move(word)});
    joins[PairOf(*a, *b)] = id;
  }

  // Looking pairs up is parallel. Choosing among those that overlap has to go in order.
  constexpr WordId kNone = std::numeric_limits<WordId>::max();
  const std::span<const Token> tokens = whole.text.tokens();
  const Chunking chunks{tokens.size(), size_t{1} << 16};
  const auto look_up = [&](size_t chunk) -> absl::StatusOr<std::vector<WordId>> {
    const auto [begin, end] = chunks[chunk];
    std::vector<WordId> found(end - begin, kNone);
    for (size_t at = begin; at < std::min(end, tokens.size() - 1); ++at) {
      const auto join = joins.find(PairOf(tokens[at].word(), tokens[at + 1].word()));
      if (join != joins.end()) found[at - begin] = join->second;
    }
    return found;
  };
  W2V_ASSIGN_OR_RETURN(const File scratch, File::Scratch(temp_dir));
  TokenWriter writer(scratch);
  std::vector<uint64_t> counts(words.size());
  size_t next = 0;
  const auto choose = [&](size_t chunk, const std::vector<WordId>& found) {
    const size_t begin = chunks[chunk].begin;
    std::vector<Token> joined;
    joined.reserve(found.size());
    next = JoinGreedily(
        next, chunks[chunk].end, [&](size_t at) { return found[at - begin] != kNone; },
        [&](size_t at, bool pair) {
          ++counts[joined.emplace_back(pair ? found[at - begin] : tokens[at].word(), false).word()];
        });
    return writer.Append(joined);
  };
  W2V_RETURN_IF_ERROR(MapInOrder(chunks.chunks(), look_up, choose));
  for (size_t id = 0; id < words.size(); ++id)
    words[id].count = words[id].word == kLineBreakWord ? 0 : counts[id];
  W2V_ASSIGN_OR_RETURN(EncodedText text, writer.Finish());
  return WholeText{Vocabulary(std::move(words)), std::move(text)};
}

void AppendCell(std::string_view word, std::string& text) {
  if (!NeedsQuotes(word)) return void(text += word);
  text += Format("\"{}\"", absl::StrReplaceAll({word.data(), word.size()}, {{"\"", "\"\""}}));
}

absl::Status SpellInOrder(size_t count, const std::function<std::string(size_t)>& spell,
                          const std::function<absl::Status(std::string)>& sink) {
  // Not a pipeline, since the sink may do parallel work of its own on this thread.
  const Chunking rounds{count, 64};
  for (size_t round = 0; round < rounds.chunks(); ++round) {
    const size_t first = rounds[round].begin;
    std::vector<std::string> parts(rounds[round].end - first);
    tbb::parallel_for(size_t{0}, parts.size(),
                      [&](size_t part) { parts[part] = spell(first + part); });
    for (std::string& part : parts) W2V_RETURN_IF_ERROR(sink(std::move(part)));
  }
  return absl::OkStatus();
}

absl::Status Spell(const WholeText& whole, Spelling spelling,
                   const std::function<absl::Status(std::string)>& sink) {
  const std::span<const Token> tokens = whole.text.tokens();
  const std::span<const WordCount> words = whole.words.entries();
  const std::optional<WordId> line_break = whole.words.Find(kLineBreakWord);
  const Chunking chunks{tokens.size(), size_t{1} << 14};
  const auto spell = [&](size_t chunk) {
    std::string text;
    text.reserve(8 * chunks.items_per_chunk);
    for (size_t at = chunks[chunk].begin; at < chunks[chunk].end; ++at) {
      const bool ends_line = tokens[at].word() == line_break;
      const std::string& word = words[tokens[at].word()].word;
      if (spelling == Spelling::kTabs && !ends_line) {
        AppendCell(word, text);
      } else {
        text += ends_line ? std::string_view("\n") : word;
      }
      if (spelling == Spelling::kWholeTokens) {
        text += kGivenTokenEnd;
      } else if (!ends_line && at + 1 < tokens.size() && tokens[at + 1].word() != line_break) {
        text += spelling == Spelling::kTabs ? '\t' : ' ';
      }
    }
    return text;
  };
  return SpellInOrder(chunks.chunks(), spell, sink);
}

absl::Status SaveText(const WholeText& whole, Spelling spelling, OutputFile& file) {
  return WriteCompressed(file, Payload::kProse, [&](const OutputFile::Sink& sink) {
    return Spell(whole, spelling, sink);
  });
}

}  // namespace w2v
