#include "sampling/subsampler.h"

#include <algorithm>
#include <cmath>

namespace w2v {

double SampleFor(const Options& options, const Vocabulary& vocabulary) {
  const double usual = Recipe(options).sample;
  if (options.sample || usual == 0) return usual;
  // From this ratio of the threshold to a word's share, sqrt(ratio) + ratio is at least 1.
  constexpr double kRatioThatKeepsAll = 0.4;
  const auto words = std::ranges::count_if(vocabulary.entries(), &WordCount::count);
  const double least = kRatioThatKeepsAll / static_cast<double>(std::max<ptrdiff_t>(1, words));
  return std::max(usual, std::ceil(least * 1e4) / 1e4);  // Rounded, as the summary prints it.
}

std::vector<double> KeepChances(const Vocabulary& vocabulary, double sample) {
  const double threshold = sample * static_cast<double>(vocabulary.total_count());
  std::vector<double> chances;
  chances.reserve(vocabulary.size());
  for (const WordCount& word : vocabulary.entries()) {
    const double ratio = threshold / static_cast<double>(std::max<uint64_t>(1, word.count));
    chances.push_back(threshold > 0 ? std::min(1.0, std::sqrt(ratio) + ratio) : 1.0);
  }
  return chances;
}

Subsampler::Subsampler(const EncodedText& text, const Vocabulary& vocabulary,
                       const Options& options, const std::optional<Chunking>& chunks)
    : text_(text),
      chunks_(chunks.value_or(text.chunking())),
      window_(static_cast<size_t>(options.window)),
      seed_(static_cast<uint64_t>(options.seed)) {
  for (const double chance : KeepChances(vocabulary, SampleFor(options, vocabulary))) {
    keep_share_.push_back(static_cast<uint32_t>(chance * 0x1p31));
  }
  while (keep_share_.size() > 1 && keep_share_.back() == keep_share_[keep_share_.size() - 2])
    keep_share_.pop_back();
}

void Subsampler::Read(int64_t epoch, size_t chunk, Passage& passage) const {
  const Random draws(seed_, Purpose::kSubsampling, static_cast<uint64_t>(epoch));
  const std::span<const Token> tokens = text_.tokens();
  const auto [begin, end] = chunks_[chunk];
  passage.words.resize(end - begin);
  passage.lines.resize(end - begin);
  uint32_t line = 0;
  size_t kept = 0;
  // No branches: which tokens are kept is random.
  for (size_t place = begin; place < end; ++place) {
    line += static_cast<uint32_t>(tokens[place].starts_line());
    passage.words[kept] = tokens[place].word();
    passage.lines[kept] = line;
    kept += static_cast<size_t>(Keeps(draws, place));
  }
  passage.words.resize(kept);
  passage.begin = passage.end = 0;
  passage.lines.resize(kept);
  if (kept == 0) return;

  for (size_t place = end; place < tokens.size() && !tokens[place].starts_line() &&
                           passage.words.size() < kept + window_;
       ++place) {
    if (Keeps(draws, place)) passage.words.push_back(tokens[place].word());
  }
  passage.lines.resize(passage.words.size(), line);

  // The first token of the text starts a line, so this stops there.
  std::vector<WordId> before;
  for (size_t place = begin; !tokens[place].starts_line() && before.size() < window_;) {
    if (Keeps(draws, --place)) before.push_back(tokens[place].word());
  }
  passage.words.insert(passage.words.begin(), before.rbegin(), before.rend());
  passage.lines.insert(passage.lines.begin(), before.size(), 0);
  passage.begin = before.size();
  passage.end = before.size() + kept;
}

}  // namespace w2v
