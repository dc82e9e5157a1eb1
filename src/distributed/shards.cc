#include "distributed/shards.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "base/binary.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "corpus/contents.h"
#include "corpus/read.h"
#include "corpus/source.h"
#include "options/losses.h"

namespace w2v {
namespace {

void Append(const WordCount& entry, std::string& bytes) {
  bytes.append(BytesOf<uint32_t>(entry.word.size()))
      .append(entry.word)
      .append(BytesOf(entry.count));
}

template <class Visit>
void ForEachWord(const std::vector<std::string>& messages, const Visit& visit) {
  for (const std::string& message : messages) {
    for (BinaryReader in(message); !in.rest().empty();) {
      const std::string_view word = in.Bytes(in.Read<uint32_t>());
      visit(word, in.Read<uint64_t>());
    }
  }
}

absl::Status CheckShardable(const Options& options, const Reading& reading) {
  if (!TraitsOf(options.loss).works_on_copies || options.max_steps > 0 || options.deterministic) {
    return Invalid("-loss multilabel, -max-steps and -deterministic need a single process");
  }
  if (options.documents) return Invalid("-documents needs a single process");
  if (JoinsPhrases(options, reading)) {
    return Invalid("several processes cannot join phrases; run w2v-fast phrases first");
  }
  if (reading.save_lines != nullptr) return Invalid("-save-lines needs a single process");
  for (const std::string& input : options.inputs) {
    if (std::error_code error; input != "-" && !std::filesystem::is_other(input, error)) continue;
    return Invalid("every rank reads the corpus, so it must be in files, and {} is a pipe", input);
  }
  return absl::OkStatus();
}

// The ranks take the pieces in turn, so that the same part of every shard is the same part of the
// text, however many ranks there are.
PieceSource ShardOf(PieceSource text, const Communicator& ranks) {
  return [text = std::move(text), &ranks](const PieceSink& sink) {
    size_t number = 0;
    return text([&](Piece piece) {
      piece.ends_file = true;  // The rank's next piece does not follow on from it.
      return number++ % ranks.size() == ranks.rank() ? sink(std::move(piece)) : absl::OkStatus();
    });
  };
}

// Each word goes to one rank, with the sum of its counts on all.
std::vector<WordCount> SumCounts(const std::vector<WordCount>& own, Communicator& ranks) {
  std::vector<std::string> parts(ranks.size());
  for (const WordCount& entry : own)
    Append(entry, parts[StableHash::Of(entry.word) % ranks.size()]);
  std::vector<std::string> received;
  ranks.Exchange(std::vector<std::string_view>(parts.begin(), parts.end()), received);
  absl::flat_hash_map<std::string_view, uint64_t> totals;
  ForEachWord(received, [&](std::string_view word, uint64_t count) { totals[word] += count; });
  std::vector<WordCount> words;
  words.reserve(totals.size());
  for (const auto& [word, count] : totals) words.push_back({std::string(word), count});
  return words;
}

// The words of all ranks, in the ranks' order.
std::vector<WordCount> GatherWords(const std::vector<WordCount>& own, Communicator& ranks) {
  std::string bytes;
  for (const WordCount& entry : own) Append(entry, bytes);
  std::vector<std::string> received;
  ranks.Share(bytes, received);
  std::vector<WordCount> words;
  ForEachWord(received, [&](std::string_view word, uint64_t count) {
    words.push_back({std::string(word), count});
  });
  return words;
}

// Each rank decides on the words that SumCounts gives it.
Selection SelectTogether(std::span<const WordCounter* const> counters, const Options& options,
                         const Vocabulary& old, Communicator& ranks) {
  Options every_word;
  every_word.min_count = 1;
  Selection own;
  for (const auto& [word, count] : SumCounts(SelectWords(counters, every_word, old).words, ranks))
    own.Offer(word, count, options, old);
  Selection all{GatherWords(own.words, ranks), std::ranges::max(ranks.Gather(own.highest_count))};
  for (const auto sum : Selection::Sums()) all.*sum = ranks.Sum(own.*sum);
  return all;
}

Oddity GatherOddity(const Oddity& own, Communicator& ranks) {
  const std::vector<uint64_t> counts = ranks.Gather(own.count);
  Oddity all;
  const std::vector<WordCount> firsts = GatherWords({{own.first_file, own.first_offset}}, ranks);
  for (const auto [count, first] : std::views::zip(counts, firsts)) {
    const auto& [file, offset] = first;
    if (count > 0 &&
        (all.count == 0 || std::tie(file, offset) < std::tie(all.first_file, all.first_offset))) {
      all = {all.count, file, offset};
    }
    all.count += count;
  }
  return all;
}

// Those that are lone on every rank.
std::vector<WordId> GatherLoneWords(const std::vector<WordId>& own, size_t words,
                                    Communicator& ranks) {
  std::string lone(words, 0);
  for (const WordId word : own) lone[word] = 1;
  std::vector<std::string> received;
  ranks.Share(lone, received);
  std::vector<WordId> all = own;
  for (const std::string& other : received)
    std::erase_if(all, [&](WordId word) { return other[word] == 0; });
  return all;
}

}  // namespace

absl::StatusOr<Corpus> ReadShard(const Options& options, const Reading& reading,
                                 Communicator& ranks) {
  W2V_RETURN_IF_ERROR(CheckShardable(options, reading));
  const TextPart shard{
      .pieces = [&](PieceSource text) { return ShardOf(std::move(text), ranks); },
      .select = [&](const auto&... arguments) { return SelectTogether(arguments..., ranks); }};
  W2V_ASSIGN_OR_RETURN(Corpus::Contents contents, ReadContents(options, reading, &shard));
  if (auto& walks = contents.walks) {  // Every rank has the whole graph.
    walks->part = ranks.rank();
    walks->parts = ranks.size();
    return Corpus(std::move(contents));
  }
  if (std::ranges::min(ranks.Gather(contents.tokens)) == 0) {
    return Invalid("{} has too little text for {} ranks: each takes {} KB at a time",
                   DescribeInputs(options), ranks.size(), Piece::kMaxBytes >> 10);
  }
  contents.tokens = ranks.Sum(contents.tokens);
  contents.fingerprint = {.counts = ranks.Sum(contents.fingerprint.counts)};
  contents.line_breaks = ranks.Sum(contents.line_breaks);
  contents.oddities = {GatherOddity(contents.oddities.escaped, ranks),
                       GatherOddity(contents.oddities.overlong, ranks)};
  contents.lone_words = GatherLoneWords(contents.lone_words, contents.vocabulary.size(), ranks);
  return Corpus(std::move(contents));
}

}  // namespace w2v
