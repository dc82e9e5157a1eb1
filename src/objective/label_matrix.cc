#include "objective/label_matrix.h"

#include <algorithm>
#include <numeric>

#include <oneapi/tbb/parallel_for.h>

#include "base/chunking.h"
#include "kernel/kernels.h"

namespace w2v {

LabelMatrix::LabelMatrix(LabelSets sets, size_t labels, size_t batches)
    : batches_(batches), ones_of_label_(labels) {
  for (const auto& set : sets) {
    ones_of_word_.push_back(static_cast<uint32_t>(set.size()));
    ones_ += set.size();
    for (const SeenLabel& seen : set) ++ones_of_label_[seen.label];
  }
  tbb::parallel_for(size_t{0}, batches,
                    [&](size_t batch) { batches_[batch] = Arrange(batch, sets); });
}

LabelMatrix::Batch LabelMatrix::Arrange(size_t batch, LabelSets& sets) const {
  const size_t members = DivideUp(sets.size() - batch, batches_.size());
  std::vector<Tier> tiers;
  for (size_t begin = 0; begin < members; begin = tiers.back().end) {
    const size_t end = std::min(members, 2 * begin + 1);
    double ones = 0;
    for (size_t member = begin; member < end; ++member)
      ones += ones_of_word_[WordOf(batch, member)];
    tiers.push_back({begin, end, static_cast<float>(ones / static_cast<double>(end - begin))});
  }

  // A counting sort by group. It keeps a member's labels of one group together.
  std::vector<size_t> next(DivideUp(ones_of_label_.size(), kGroup) + 1);
  for (size_t member = 0; member < members; ++member) {
    for (const SeenLabel& seen : sets[WordOf(batch, member)]) ++next[seen.label / kGroup + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Entry> singles(next.back());
  for (uint32_t member = 0; member < members; ++member) {
    for (const SeenLabel& seen : std::exchange(sets[WordOf(batch, member)], {})) {
      const uint32_t group = seen.label / kGroup;
      singles[next[group]++] = {group, member, 1U << seen.label % kGroup};
    }
  }

  std::vector<Entry> entries;
  for (const Entry& single : singles) {
    if (!entries.empty() && entries.back().group == single.group &&
        entries.back().member == single.member) {
      entries.back().ones |= single.ones;
    } else {
      entries.push_back(single);
    }
  }
  entries.shrink_to_fit();
  return {members, std::move(entries), std::move(tiers)};
}

}  // namespace w2v
