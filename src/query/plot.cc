#include "w2v/plot.h"

#include <algorithm>
#include <cmath>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <nlohmann/json.hpp>

#include "base/status.h"
#include "query/tsne.h"
#include "w2v/cluster.h"

namespace w2v {
namespace {

constexpr const char* kPage =
#include "map_page.inc"
    ;

// The plot's own words, and then their neighbours in turns.
absl::StatusOr<std::vector<std::string>> ChooseWords(const WordSpace& space, const Plot& plot) {
  const size_t usual =
      plot.words.empty() ? 1000 : std::min(30 * plot.words.size(), Plot::kMaxPoints);
  const size_t points = std::max(plot.points > 0 ? plot.points : usual, plot.words.size());
  if (points > Plot::kMaxPoints) return Invalid("a map holds at most {} words", Plot::kMaxPoints);

  std::vector<std::string> chosen;
  absl::flat_hash_set<std::string> seen;
  const auto add = [&](const std::string& word) {
    if (chosen.size() < points && seen.insert(word).second) chosen.push_back(word);
  };
  std::ranges::for_each(plot.words, add);
  std::vector<std::vector<Neighbour>> rankings;
  for (const std::string& word : plot.words) {
    W2V_ASSIGN_OR_RETURN(rankings.emplace_back(),
                         space.Similar(word, 4 * points / plot.words.size()));
  }
  for (WordId rank = 0; rank < space.vocabulary().size() && chosen.size() < points; ++rank) {
    if (rankings.empty() && !IsZero(space.embeddings().vectors[rank]))
      add(space.vocabulary().word(rank));
    for (const auto& ranking : rankings) {
      if (rank < ranking.size()) add(space.vocabulary().word(ranking[rank].word));
    }
  }
  if (chosen.empty()) return Invalid("every vector is zero, so there is nothing to draw");
  return chosen;
}

double Rounded(double number) { return std::round(1000 * number) / 1000; }

}  // namespace

absl::StatusOr<std::string> DrawMap(const WordSpace& space, const Plot& plot) {
  constexpr size_t kNeighbours = 10;
  W2V_ASSIGN_OR_RETURN(const std::vector<std::string> words, ChooseWords(space, plot));
  W2V_ASSIGN_OR_RETURN(Matrix unit, Matrix::Zeros(words.size(), space.columns()));
  std::vector<WordCount> entries;
  for (const std::string& word : words) {
    W2V_ASSIGN_OR_RETURN(std::vector<float> vector, space.embeddings().Vector(word));
    ScaleToUnit(vector);
    std::ranges::copy(vector, unit[entries.size()].begin());
    entries.push_back({word});
  }
  const auto nearest = space.Nearest(unit, kNeighbours + 1);
  const WordSpace shown({Vocabulary(std::move(entries)), std::move(unit)}, space.threads());
  const size_t usual =
      plot.words.size() > 1 ? plot.words.size() : std::lround(std::sqrt(words.size() / 2));
  const size_t classes = plot.classes > 0 ? plot.classes : std::clamp<size_t>(usual, 1, 20);
  W2V_ASSIGN_OR_RETURN(const auto class_of,
                       Cluster(shown, std::min(classes, words.size()), plot.seed));
  const auto places = LayOut(shown);

  nlohmann::json points;
  for (size_t index = 0; index < words.size(); ++index) {
    auto neighbours = nlohmann::json::array();
    for (const auto [id, similarity] : nearest[index]) {
      const std::string& word = space.vocabulary().word(id);
      if (word == words[index] || neighbours.size() == kNeighbours) continue;
      neighbours.push_back({word, Rounded(similarity)});
    }
    points.push_back({{"word", words[index]},
                      {"x", Rounded(places[index][0])},
                      {"y", Rounded(places[index][1])},
                      {"group", class_of[index]},
                      {"neighbours", neighbours}});
  }
  const nlohmann::json data = {{"title", plot.title}, {"chosen", plot.words}, {"points", points}};
  // With no "<" in it, no word can end the script element that holds it.
  const std::string text = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return absl::StrReplaceAll(kPage, {{"MAP_DATA", absl::StrReplaceAll(text, {{"<", "\\u003c"}})}});
}

}  // namespace w2v
