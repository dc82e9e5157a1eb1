#include "sampling/stored_text.h"

#include <algorithm>
#include <utility>

#include "corpus/contents.h"

namespace w2v {

StoredText::StoredText(Corpus corpus, const Config& config)
    : corpus_(std::move(corpus)),
      text_(corpus_.contents().text),
      subsampler_(KeepChances(corpus_, config.recipe.sample)),
      window_(static_cast<size_t>(config.options.window)),
      seed_(static_cast<uint64_t>(config.options.seed)) {}

std::vector<double> StoredText::Uses() const {
  const Vocabulary& words = corpus_.vocabulary();
  // After -init or -read-vocab, the vocabulary's counts are not those of this text.
  const bool counted_here = words.total_count() == corpus_.tokens();
  const std::vector<uint64_t> counts =
      counted_here ? std::vector<uint64_t>() : CountsInText(corpus_);
  // The text may be only a part of what was counted.
  const double part =
      static_cast<double>(text_.tokens().size()) / static_cast<double>(corpus_.tokens());
  std::vector<double> uses(words.size());
  for (WordId word = 0; word < uses.size(); ++word) {
    const double count = counted_here ? part * static_cast<double>(words.entries()[word].count)
                                      : static_cast<double>(counts[word]);
    uses[word] = count * subsampler_.Chance(word);
  }
  return uses;
}

void StoredText::Read(int64_t epoch, Chunking::Range items, Passage& passage) const {
  const std::span<const Token> tokens = text_.tokens();
  TakeTokens(tokens, items, subsampler_, Random(seed_, Purpose::kSubsampling, epoch), window_,
             passage);
  if (const auto& documents = corpus_.contents().documents) {
    passage.documents = &*documents;
    passage.lines_before = documents->LinesBefore(items.begin);
  }
}

void TakeTokens(std::span<const Token> tokens, Chunking::Range items, const Subsampler& subsampler,
                const Random& draws, size_t window, Passage& passage) {
  const auto keeps = [&](size_t place) {
    return subsampler.Keeps(tokens[place].word(), draws.Peek(place));
  };
  const auto [begin, end] = items;
  passage.words.resize(end - begin);
  passage.lines.resize(end - begin);
  constexpr size_t kLookAhead = 512;
  uint32_t line = 0;
  size_t kept = 0;
  // No branches: which tokens are kept is random.
  for (size_t place = begin; place < end; ++place) {
    // The hardware's own prefetching stops at each page of the file.
    __builtin_prefetch(&tokens[std::min(place + kLookAhead, end - 1)]);
    line += static_cast<uint32_t>(tokens[place].starts_line());
    passage.words[kept] = tokens[place].word();
    passage.lines[kept] = line;
    kept += static_cast<size_t>(keeps(place));
  }
  passage.words.resize(kept);
  passage.begin = passage.end = 0;
  passage.lines.resize(kept);
  if (kept == 0) return;

  for (size_t place = end; place < tokens.size() && !tokens[place].starts_line() &&
                           passage.words.size() < kept + window;
       ++place) {
    if (keeps(place)) passage.words.push_back(tokens[place].word());
  }
  passage.lines.resize(passage.words.size(), line);

  // The first token of the text starts a line, so this stops there.
  std::vector<WordId> before;
  for (size_t place = begin; !tokens[place].starts_line() && before.size() < window;) {
    if (keeps(--place)) before.push_back(tokens[place].word());
  }
  passage.words.insert(passage.words.begin(), before.rbegin(), before.rend());
  passage.lines.insert(passage.lines.begin(), before.size(), 0);
  passage.begin = before.size();
  passage.end = before.size() + kept;
}

}  // namespace w2v
