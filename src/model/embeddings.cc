#include "w2v/embeddings.h"

#include <algorithm>

#include "base/status.h"
#include "model/subwords.h"

namespace w2v {
namespace {

// The one word that training would make of a query, or else the query itself.
std::string AsTrained(std::string_view query, const Tokenization& tokenization) {
  if (tokenization.rule == Tokenize::kSpaces && !tokenization.phrases) return std::string(query);
  const std::vector<std::string> words = tokenization.Split(query);
  return words.size() == 1 ? words.front() : std::string(query);
}

}  // namespace

bool Embeddings::Subwords::Compose(std::string_view word, std::span<const float> own,
                                   std::span<float> vector) const {
  std::vector<uint32_t> found;
  const size_t parts = index.AddRows(word, found) + (own.empty() ? 0 : 1);
  if (own.empty() && found.empty()) return false;
  for (size_t k = 0; k < vector.size(); ++k) vector[k] = own.empty() ? 0 : own[k];
  for (const uint32_t row : found)
    std::ranges::transform(vector, rows[row], vector.begin(), std::plus<>());
  for (float& value : vector) value /= static_cast<float>(parts);
  return true;
}

void Embeddings::Subwords::Decompose(std::string_view word, std::span<const float> vector,
                                     std::span<float> own) const {
  std::vector<uint32_t> found;
  const auto parts = static_cast<float>(index.AddRows(word, found) + 1);
  own = own.first(vector.size());
  std::ranges::transform(vector, own.begin(), [&](float value) { return value * parts; });
  for (const uint32_t row : found)
    std::ranges::transform(own, rows[row], own.begin(), std::minus<>());
}

std::optional<WordId> Embeddings::Find(std::string_view word) const {
  return vocabulary.Find(word).or_else(
      [&] { return vocabulary.Find(AsTrained(word, tokenization)); });
}

bool Embeddings::Has(std::string_view word) const {
  return Find(word) || (subwords && Vector(word).ok());
}

absl::StatusOr<std::vector<float>> Embeddings::Vector(std::string_view word) const {
  if (const std::optional<WordId> row = Find(word)) {
    return std::vector<float>(vectors[*row].begin(), vectors[*row].end());
  }
  std::vector<float> vector(vectors.columns());
  if (subwords && subwords->Compose(AsTrained(word, tokenization), {}, vector)) return vector;
  return absl::NotFoundError(Format("'{}' has no vector", word));
}

Embeddings Embeddings::Share() const {
  return {vocabulary, vectors.Share(vectors.rows(), vectors.columns()), subwords, key_type,
          tokenization};
}

}  // namespace w2v
