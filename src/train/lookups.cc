#include "train/lookups.h"

#include <algorithm>
#include <cmath>

namespace w2v {
namespace {

// Tuning gives the reason. Words are by falling count.
std::vector<float> RatesOf(std::span<const WordCount> words, const Config& config) {
  const Recipe& recipe = config.recipe;
  if (recipe.batched || recipe.ngrams) return {};
  const double most =
      std::max(1.0, config.tuning.most_rate_of_rare_words * recipe.usual_rate / recipe.first_rate);
  const double rare =
      recipe.cbow ? config.tuning.count_of_rare_words_in_cbow : config.tuning.count_of_rare_words;
  std::vector<float> rates;
  for (const auto& [word, count] : words) {
    const double rarity = rare / static_cast<double>(count + 1);
    rates.push_back(static_cast<float>(std::clamp(std::sqrt(std::sqrt(rarity)), 1.0, most)));
    if (rates.back() == static_cast<float>(most)) break;
  }
  return rates;
}

}  // namespace

Lookups::Lookups(const RunState& state, const std::vector<std::vector<uint32_t>>& tree_paths) {
  const Config& config = state.config;
  const auto words = state.vocabulary.entries();
  if (config.recipe.negative > 0)
    noise.emplace(words, config.options.noise, config.options.ns_exponent);
  if (config.recipe.tree) tree = tree_paths.empty() ? HuffmanTree(words) : HuffmanTree(tree_paths);
  if (const auto subwords = state.Subwords()) ngrams.emplace(state.vocabulary, subwords->index);
  rates = RatesOf(words, config);
}

}  // namespace w2v
