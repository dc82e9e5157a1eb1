#include "corpus/shards.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "base/binary.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "corpus/source.h"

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

}  // namespace

absl::Status CheckShardable(const Options& options, const Reading& reading) {
  if (options.loss == Loss::kMultiLabel || options.max_steps > 0 || options.deterministic) {
    return Invalid("-loss multilabel, -max-steps and -deterministic need a single process");
  }
  if (JoinsPhrases(options, reading)) {
    return Invalid("several processes cannot join phrases; run w2v-fast phrases first");
  }
  for (const std::string& input : options.inputs) {
    if (std::error_code error; input != "-" && !std::filesystem::is_other(input, error)) continue;
    return Invalid("every rank reads the corpus, so it must be in files, and {} is a pipe", input);
  }
  return absl::OkStatus();
}

PieceSource ShardOf(PieceSource text, const Team& team) {
  return [text = std::move(text), &team](const PieceSink& sink) {
    size_t number = 0;
    return text([&](Piece piece) {
      piece.ends_file = true;  // The rank's next piece does not follow on from it.
      return number++ % team.size() == team.rank() ? sink(std::move(piece)) : absl::OkStatus();
    });
  };
}

std::vector<WordCount> SumCounts(const std::vector<WordCount>& own, Team& team) {
  std::vector<std::string> parts(team.size());
  for (const WordCount& entry : own) Append(entry, parts[StableHash::Of(entry.word) % team.size()]);
  std::vector<std::string> received;
  team.Exchange(std::vector<std::string_view>(parts.begin(), parts.end()), received);
  absl::flat_hash_map<std::string_view, uint64_t> totals;
  ForEachWord(received, [&](std::string_view word, uint64_t count) { totals[word] += count; });
  std::vector<WordCount> words;
  words.reserve(totals.size());
  for (const auto& [word, count] : totals) words.push_back({std::string(word), count});
  return words;
}

std::vector<WordCount> GatherWords(const std::vector<WordCount>& own, Team& team) {
  std::string bytes;
  for (const WordCount& entry : own) Append(entry, bytes);
  std::vector<std::string> received;
  team.Share(bytes, received);
  std::vector<WordCount> words;
  ForEachWord(received, [&](std::string_view word, uint64_t count) {
    words.push_back({std::string(word), count});
  });
  return words;
}

std::vector<uint64_t> GatherNumbers(uint64_t own, Team& team) {
  return GatherWords({{"", own}}, team) | std::views::transform(&WordCount::count) |
         std::ranges::to<std::vector>();
}

uint64_t SumNumbers(uint64_t own, Team& team) {
  return std::ranges::fold_left(GatherNumbers(own, team), uint64_t{0}, std::plus<>());
}

Oddity GatherOddity(const Oddity& own, Team& team) {
  const std::vector<uint64_t> counts = GatherNumbers(own.count, team);
  Oddity all;
  const std::vector<WordCount> firsts = GatherWords({{own.first_file, own.first_offset}}, team);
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

}  // namespace w2v
