#include "w2v/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/spelling.h"
#include "base/status.h"
#include "kernel/kernels.h"
#include "query/top_k.h"

namespace w2v {

double Dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                               [](double x, double y) { return x * y; });
}

void ScaleToUnit(std::span<float> vector) {
  const double length = std::sqrt(Dot(vector, vector));
  const double scale = length > 0 ? 1 / length : 0;
  for (float& value : vector) value = static_cast<float>(value * scale);
}

float Cosine(std::span<const float> a, std::span<const float> b) {
  const double lengths = std::sqrt(Dot(a, a) * Dot(b, b));
  return lengths > 0 ? static_cast<float>(Dot(a, b) / lengths) : 0;
}

std::vector<float> WordSpace::UnitVector(WordId word) const {
  std::vector<float> vector(embeddings_.vectors[word].begin(), embeddings_.vectors[word].end());
  const float scale = std::isnan(inverse_lengths_[word]) ? 0 : inverse_lengths_[word];
  for (float& value : vector) value *= scale;
  return vector;
}

std::vector<std::string> WordSpace::NearSpellings(std::string_view word) const {
  SpellingGuess guess(word);
  for (const WordCount& known : vocabulary().entries()) guess.Consider(known.word);
  return guess.best();
}

float WordSpace::Similarity(WordId a, WordId b) const {
  return Cosine(embeddings_.vectors[a], embeddings_.vectors[b]);
}

absl::StatusOr<std::vector<float>> WordSpace::VectorOf(const Term& term, bool unit) const {
  if (const auto* given = std::get_if<std::vector<float>>(&term.word_or_vector)) {
    if (given->size() == columns() && AllFinite(*given)) return *given;
    return Invalid("a query needs {} finite numbers, and this one has {} numbers", columns(),
                   given->size());
  }
  W2V_ASSIGN_OR_RETURN(std::vector<float> vector,
                       embeddings_.Vector(std::get<std::string>(term.word_or_vector)));
  if (unit) ScaleToUnit(vector);
  return vector;
}

absl::StatusOr<std::vector<float>> WordSpace::Mean(std::span<const Term> terms, bool unit) const {
  std::vector<float> mean(columns());
  float total = 0;
  for (const Term& term : terms) {
    W2V_ASSIGN_OR_RETURN(const std::vector<float> vector, VectorOf(term, unit));
    for (size_t k = 0; k < mean.size(); ++k) mean[k] += term.weight * vector[k];
    total += std::abs(term.weight);
  }
  for (float& value : mean) value /= total > 0 ? total : 1;
  return mean;
}

absl::StatusOr<std::vector<float>> WordSpace::Direction(std::span<const Term> terms) const {
  W2V_ASSIGN_OR_RETURN(std::vector<float> mean, Mean(terms, true));
  ScaleToUnit(mean);
  return mean;
}

absl::StatusOr<size_t> WordSpace::OddOneOut(std::span<const std::string> words) const {
  if (words.empty()) return Invalid("there is no word to choose from");
  std::vector<Term> terms;
  for (const std::string& word : words) terms.push_back({word});
  W2V_ASSIGN_OR_RETURN(const std::vector<float> mean, Mean(terms, true));
  std::vector<float> cosines;
  for (const std::string& word : words) cosines.push_back(Cosine(*embeddings_.Vector(word), mean));
  return std::ranges::min_element(cosines) - cosines.begin();
}

std::vector<Neighbour> WordSpace::Without(std::span<const Term> terms,
                                          std::vector<Neighbour> ranking, size_t count) const {
  std::vector<WordId> own;
  for (const Term& term : terms) {
    const auto* word = std::get_if<std::string>(&term.word_or_vector);
    if (const auto id = word != nullptr ? embeddings_.Find(*word) : std::nullopt)
      own.push_back(*id);
  }
  std::ranges::sort(own);
  std::erase_if(ranking,
                [&](const Neighbour& one) { return std::ranges::binary_search(own, one.word); });
  ranking.resize(std::min(count, ranking.size()));
  return ranking;
}

absl::StatusOr<std::vector<Neighbour>> WordSpace::Similar(std::string_view word,
                                                          size_t count) const {
  return MostSimilar(std::array{Term{std::string(word)}}, count);
}

absl::StatusOr<std::vector<Neighbour>> WordSpace::Analogy(std::string_view a, std::string_view b,
                                                          std::string_view c, size_t count) const {
  return MostSimilar(
      std::array{Term{std::string(a), -1}, Term{std::string(b)}, Term{std::string(c)}}, count);
}

absl::StatusOr<std::vector<Neighbour>> WordSpace::MostSimilar(std::span<const Term> terms,
                                                              size_t count, size_t words) const {
  if (terms.empty()) return Invalid("the query is empty");
  W2V_ASSIGN_OR_RETURN(const std::vector<float> query, Direction(terms));
  if (IsZero(query)) return std::vector<Neighbour>();
  count = std::min(count, vocabulary().size());
  return Without(terms, NearestTo(query, count + terms.size(), words), count);
}

absl::StatusOr<std::vector<Neighbour>> WordSpace::MostSimilarCosMul(std::span<const Term> terms,
                                                                    size_t count,
                                                                    size_t words) const {
  if (std::ranges::none_of(terms, [](const Term& term) { return term.weight > 0; })) {
    return Invalid("the query has no positive word");
  }
  std::vector<float> like;
  std::vector<float> unlike;
  for (size_t first = 0; first < terms.size(); first += kGroup) {
    std::vector<std::vector<float>> queries;
    for (size_t next = first; next < std::min(first + kGroup, terms.size()); ++next) {
      W2V_ASSIGN_OR_RETURN(queries.emplace_back(), VectorOf(terms[next], true));
    }
    const std::vector<std::span<const float>> group(queries.begin(), queries.end());
    for (size_t next = first; const std::vector<float>& cosines : CosinesOfEach(group, words)) {
      like.resize(cosines.size(), 1);
      unlike.resize(cosines.size(), 1);
      std::vector<float>& product = terms[next++].weight > 0 ? like : unlike;
      for (size_t word = 0; word < cosines.size(); ++word) product[word] *= (1 + cosines[word]) / 2;
    }
  }
  for (size_t word = 0; word < like.size(); ++word) like[word] /= unlike[word] + 1e-6F;
  count = std::min(count, like.size());
  return Without(terms, BestOf(like, count + terms.size()), count);
}

}  // namespace w2v
