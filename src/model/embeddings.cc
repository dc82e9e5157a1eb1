#include "w2v/embeddings.h"

#include "base/status.h"

namespace w2v {

bool Embeddings::Has(std::string_view word) const { return vocabulary.Find(word).has_value(); }

absl::StatusOr<std::vector<float>> Embeddings::Vector(std::string_view word) const {
  if (const std::optional<WordId> row = vocabulary.Find(word)) {
    return std::vector<float>(vectors[*row].begin(), vectors[*row].end());
  }
  return absl::NotFoundError(fmt::format("'{}' has no vector", word));
}

Embeddings Embeddings::Share() const {
  return {vocabulary, vectors.Share(vectors.rows(), vectors.columns())};
}

}  // namespace w2v
