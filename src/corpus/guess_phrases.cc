#include "corpus/guess_phrases.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace w2v {
namespace {

class Guesser {
 public:
  Guesser(const Vocabulary& vocabulary, size_t passes) : vocabulary_(vocabulary), passes_(passes) {}

  // Adds the phrases that make the word, and returns the pass that finishes it; 0 for a plain word.
  size_t Add(std::string_view word) {  // NOLINT(misc-no-recursion): the halves are shorter.
    if (const auto known = pass_of_.find(word); known != pass_of_.end()) return known->second;
    std::vector<size_t> cuts;
    for (size_t at = 1; at + 1 < word.size(); ++at) {
      if (word[at] == '_') cuts.push_back(at);
    }
    constexpr size_t kMostCuts = 64;
    if (cuts.empty() || cuts.size() > kMostCuts) return 0;
    // A half that was always joined to the other is not in the vocabulary.
    const auto is_word = [&](std::string_view half) {
      return !half.contains('_') || vocabulary_.Find(half);
    };
    const auto good = std::ranges::find_if(cuts, [&](size_t at) {
      return is_word(word.substr(0, at)) && is_word(word.substr(at + 1));
    });
    const size_t cut = good != cuts.end() ? *good : cuts[cuts.size() / 2];
    const std::string_view first = word.substr(0, cut);
    const std::string_view second = word.substr(cut + 1);
    const size_t after_first = Add(first);
    const size_t pass = std::min(passes_, 1 + std::max(after_first, Add(second)));
    phrases.push_back({std::string(first), std::string(second), pass});
    return pass_of_[word] = pass;
  }

  std::vector<Phrase> phrases;

 private:
  const Vocabulary& vocabulary_;
  size_t passes_;
  absl::flat_hash_map<std::string_view, size_t> pass_of_;
};

}  // namespace

Phrases GuessPhrases(const Vocabulary& vocabulary, size_t passes) {
  Guesser guesser(vocabulary, passes);
  for (const WordCount& entry : vocabulary.entries()) guesser.Add(entry.word);
  return Phrases(std::move(guesser.phrases));
}

}  // namespace w2v
