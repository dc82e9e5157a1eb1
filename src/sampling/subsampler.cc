#include "sampling/subsampler.h"

#include <algorithm>
#include <cmath>

namespace w2v {

Subsampler::Subsampler(const EncodedText& text, const Vocabulary& vocabulary,
                       const Options& options)
    : text_(text),
      window_(static_cast<size_t>(options.window)),
      seed_(static_cast<uint64_t>(options.seed)) {
  const double threshold = options.sample * static_cast<double>(vocabulary.total_count());
  keep_share_.reserve(vocabulary.size() + 1);
  for (const WordCount& word : vocabulary.entries()) {
    const double ratio = threshold / static_cast<double>(word.count);
    const double chance = threshold > 0 ? std::min(1.0, std::sqrt(ratio) + ratio) : 1.0;
    keep_share_.push_back(static_cast<uint32_t>(chance * 0x1p31));
  }
  keep_share_.push_back(0);
}

void Subsampler::Read(int64_t epoch, size_t chunk, Passage& passage) const {
  const Random draws(seed_, Purpose::kSubsampling, static_cast<uint64_t>(epoch));
  const auto ids = text_.ids(text_.chunks()[chunk]);
  passage.words.resize(ids.size());
  passage.lines.resize(ids.size());

  const WordId line_break = text_.line_break();
  uint64_t token = text_.chunks()[chunk].first_token;
  uint32_t line = 0;
  size_t kept = 0;
  // No branches: which tokens are kept is random.
  for (const WordId id : ids) {
    passage.words[kept] = id;
    passage.lines[kept] = line;
    kept += static_cast<size_t>(Keeps(id, draws, token));
    line += static_cast<uint32_t>(id == line_break);
    token += static_cast<uint64_t>(id != line_break);
  }
  passage.words.resize(kept);
  passage.lines.resize(kept);
  passage.begin = passage.end = 0;
  if (kept == 0) return;

  const std::vector<WordId> before = Context(draws, chunk, Side::kBefore);
  passage.words.insert(passage.words.begin(), before.rbegin(), before.rend());
  passage.lines.insert(passage.lines.begin(), before.size(), 0);
  passage.begin = before.size();
  passage.end = passage.begin + kept;

  const std::vector<WordId> after = Context(draws, chunk, Side::kAfter);
  passage.words.insert(passage.words.end(), after.begin(), after.end());
  passage.lines.insert(passage.lines.end(), after.size(), line);
}

std::vector<WordId> Subsampler::Context(const Random& draws, size_t chunk, Side side) const {
  const auto& chunks = text_.chunks();
  const bool after = side == Side::kAfter;
  std::vector<WordId> context;
  while (after ? ++chunk < chunks.size() : chunk-- > 0) {
    const auto ids = text_.ids(chunks[chunk]);
    for (size_t step = 0; step < ids.size(); ++step) {
      const WordId id = ids[after ? step : ids.size() - 1 - step];
      if (id == text_.line_break() || context.size() == window_) return context;
      const size_t token = after ? step : chunks[chunk].tokens - 1 - step;
      if (Keeps(id, draws, chunks[chunk].first_token + token)) context.push_back(id);
    }
  }
  return context;
}

}  // namespace w2v
