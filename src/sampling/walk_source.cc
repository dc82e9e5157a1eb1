#include "sampling/walk_source.h"

#include <utility>

namespace w2v {

WalkSource::WalkSource(Corpus corpus, const Corpus::Contents::Walks& walks, const Config& config)
    : corpus_(std::move(corpus)),
      walks_(walks),
      walker_(*walks.graph, config.options),
      subsampler_(KeepChances(corpus_, config.recipe.sample)),
      walk_count_(DivideUp(walks.graph->nodes() * config.options.walks, walks.parts)),
      seed_(config.options.seed) {}

void WalkSource::Read(int64_t epoch, Chunking::Range items, Passage& passage) const {
  const size_t length = walker_.length();
  const size_t first = DivideUp(items.begin, length);
  const size_t count = DivideUp(items.end, length) - first;
  const std::vector<NodeId> nodes =
      walker_.Walks(epoch, walks_.part + first * walks_.parts, count, walks_.parts);
  const Random draws(seed_, Purpose::kSubsampling, epoch, walks_.part);
  const size_t unknown = walks_.visits.size();
  passage.words.resize(nodes.size());
  passage.lines.resize(nodes.size());
  size_t kept = 0;
  for (size_t walk = 0; walk < count; ++walk) {
    for (size_t at = walk * length; at < (walk + 1) * length && nodes[at] != Walker::kStopped;
         ++at) {
      const WordId word = passage.words[kept] = walks_.word_of_node[nodes[at]];
      passage.lines[kept] = walk;
      kept += static_cast<size_t>(word != unknown &&
                                  subsampler_.Keeps(word, draws.Peek(first * length + at)));
    }
  }
  passage.words.resize(kept);
  passage.lines.resize(kept);
  passage.begin = 0;
  passage.end = kept;
}

std::vector<double> WalkSource::Uses() const {
  const double rounds =
      static_cast<double>(walk_count_) / static_cast<double>(walks_.graph->nodes());
  std::vector<double> uses = walks_.visits;
  for (WordId word = 0; word < uses.size(); ++word) uses[word] *= rounds * subsampler_.Chance(word);
  return uses;
}

}  // namespace w2v
