#include "query/tsne.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include "base/parallel.h"

namespace w2v {
namespace {

using Points = Eigen::Array<float, Eigen::Dynamic, 2>;

struct Attraction {
  Eigen::Index from;
  Eigen::Index to;
  float strength;
};

// Chances that fall with distance, at the rate that leaves about `perplexity` real choices.
Eigen::ArrayXf Chances(const Eigen::ArrayXf& distances, float perplexity) {
  Eigen::ArrayXf chances;
  float log_rate = 0;
  for (int halvings = 0; halvings < 10; ++halvings) {
    const float step = std::ldexp(8.0F, -halvings);
    chances = (std::exp(log_rate) * (distances.minCoeff() - distances)).max(-40.0F).exp();
    chances /= chances.sum();
    log_rate += -(chances * chances.log()).sum() > std::log(perplexity) ? step : -step;
  }
  return chances;
}

std::vector<Attraction> Attractions(const WordSpace& space, const Matrix& unit) {
  const float perplexity = std::clamp(static_cast<float>(unit.rows()) / 4, 1.0F, 15.0F);
  std::vector<Attraction> attractions;
  for (WordId word = 0; auto& nearest : space.Nearest(unit, 3 * std::lround(perplexity) + 1)) {
    std::erase_if(nearest, [&](const Neighbour& neighbour) { return neighbour.word == word; });
    if (nearest.empty()) {  // A zero vector has no neighbours.
      ++word;
      continue;
    }
    Eigen::ArrayXf distances(nearest.size());
    for (Eigen::Index k = 0; k < distances.size(); ++k) distances[k] = 1 - nearest[k].similarity;
    const Eigen::ArrayXf strengths = Chances(distances, perplexity) / (2 * unit.rows());
    for (Eigen::Index k = 0; k < distances.size(); ++k) {
      attractions.push_back({word, nearest[k].word, strengths[k]});
    }
    ++word;
  }
  return attractions;
}

// By orthogonal iteration, which needs no matrix of the size squared.
Points PrincipalComponents(const Matrix& unit) {
  Eigen::MatrixXf centred = Eigen::Map<const Eigen::MatrixXf, 0, Eigen::OuterStride<>>(
      unit[0].data(), unit.columns(), unit.rows(), Eigen::OuterStride<>(unit.stride()));
  centred.colwise() -= centred.rowwise().mean().eval();
  Eigen::VectorXf first = Eigen::VectorXf::LinSpaced(unit.rows(), 0, 1e4).array().sin();
  Eigen::VectorXf second = Eigen::VectorXf::LinSpaced(unit.rows(), 0, 1e4).array().cos();
  Points noise(unit.rows(), 2);
  noise << first, second;
  for (int round = 0; round < 30; ++round) {
    first = (centred.transpose() * (centred * first)).normalized();
    second = centred.transpose() * (centred * second);
    second = (second - first.dot(second) * first).normalized();
  }
  Points points(unit.rows(), 2);
  points << first, second;
  return 1e-2F * points + 1e-6F * noise;  // The noise parts words whose vectors are equal.
}

Points Gradient(const Points& points, const std::vector<Attraction>& attractions, float pull) {
  Points gradient(points.rows(), 2);
  Eigen::ArrayXf totals(points.rows());
  tbb::parallel_for(Eigen::Index{0}, points.rows(), [&](Eigen::Index point) {
    const auto x = points.col(0) - points(point, 0);
    const auto y = points.col(1) - points(point, 1);
    const Eigen::ArrayXf closeness = (1 + x.square() + y.square()).inverse();
    totals[point] = closeness.sum() - 1;
    gradient.row(point) << (closeness.square() * x).sum(), (closeness.square() * y).sum();
  });
  gradient /= std::max(totals.sum(), 1e-9F);
  for (const auto [from, to, strength] : attractions) {
    const Eigen::Array<float, 1, 2> apart = points.row(from) - points.row(to);
    const Eigen::Array<float, 1, 2> force = pull * strength / (1 + apart.square().sum()) * apart;
    gradient.row(from) += force;
    gradient.row(to) -= force;
  }
  return gradient;
}

}  // namespace

std::vector<std::array<float, 2>> LayOut(const WordSpace& space) {
  const size_t words = space.vocabulary().size();
  std::vector<std::array<float, 2>> places(words);
  if (words < 2) return places;
  Matrix unit = Matrix::Zeros(words, space.columns()).value();
  for (WordId word = 0; word < words; ++word) {
    std::ranges::copy(space.UnitVector(word), unit[word].begin());
  }
  const std::vector<Attraction> attractions = Attractions(space, unit);
  Points points = PrincipalComponents(unit);
  Points velocity = Points::Zero(points.rows(), 2);
  WithThreads(space.threads(), [&] {
    for (int step = 0; step < 600; ++step) {
      // A stronger pull at first lets whole clusters pass each other.
      const float pull = step < 150 ? 6 : 1;
      velocity =
          0.8F * velocity - static_cast<float>(words) / pull * Gradient(points, attractions, pull);
      points += velocity;
    }
  });
  for (size_t word = 0; word < words; ++word) places[word] = {points(word, 0), points(word, 1)};
  return places;
}

}  // namespace w2v
