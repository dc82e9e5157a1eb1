#pragma once

#include <cstdint>
#include <vector>

#include <absl/status/status.h>

#include "base/team.h"
#include "corpus/pieces.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

// How the ranks of a team share a corpus.

namespace w2v {

absl::Status CheckShardable(const Options& options, const Reading& reading);

// The ranks take the pieces in turn, so that the same part of every shard is the same part of the
// text, however many ranks there are.
PieceSource ShardOf(PieceSource text, const Team& team);

// Each word goes to one rank, with the sum of its counts on all.
std::vector<WordCount> SumCounts(const std::vector<WordCount>& own, Team& team);
// The words of all ranks, in the ranks' order.
std::vector<WordCount> GatherWords(const std::vector<WordCount>& own, Team& team);
// By rank.
std::vector<uint64_t> GatherNumbers(uint64_t own, Team& team);
uint64_t SumNumbers(uint64_t own, Team& team);
Oddity GatherOddity(const Oddity& own, Team& team);

}  // namespace w2v
