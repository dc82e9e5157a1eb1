#include "graph/walker.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace w2v {
namespace {

// Extreme biases need more digits than Random::Unit has.
double FineUnit(Random& random) { return static_cast<double>(random.Next() >> 11) * 0x1p-53; }

// The arcs whose targets `other` has too, in order.
std::vector<size_t> SharedArcs(const Arcs& arcs, const Arcs& other) {
  std::vector<size_t> shared;
  const bool fewer = arcs.size() < other.size();
  for (size_t arc = 0; arc < std::min(arcs.size(), other.size()); ++arc) {
    const auto found = fewer ? other.Find(arcs.target(arc)) : arcs.Find(other.target(arc));
    if (found) shared.push_back(fewer ? arc : *found);
  }
  return shared;
}

}  // namespace

// Nodes are often numbered by degree. Jumps by the golden ratio mix them, and need no table.
Walker::Walker(const Graph& graph, const Options& options)
    : graph_(graph),
      length_(options.walk_length),
      seed_(options.seed),
      back_(1 / options.p),
      away_(1 / options.q),
      jump_(static_cast<uint64_t>(static_cast<double>(graph.nodes()) / std::numbers::phi)) {
  while (std::gcd(jump_, graph.nodes()) != 1) ++jump_;
}

NodeId Walker::StartOf(uint64_t epoch, uint64_t walk) const {
  const size_t nodes = graph_.nodes();
  const uint64_t shift = Random(seed_, Purpose::kWalkStarts, epoch, walk / nodes).Below(nodes);
  return (walk % nodes * jump_ + shift) % nodes;
}

std::vector<NodeId> Walker::Walks(uint64_t epoch, uint64_t first, size_t count,
                                  size_t stride) const {
  std::vector<NodeId> nodes(count * length_, kStopped);
  std::vector<Random> randoms;
  randoms.reserve(count);
  for (size_t walk = 0; walk < count; ++walk) {
    randoms.emplace_back(seed_, Purpose::kWalks, epoch, first + walk * stride);
    nodes[walk * length_] = StartOf(epoch, first + walk * stride);
  }
  constexpr size_t kLookAhead = 6;
  const bool biased = back_ != 1 || away_ != 1;
  // The walks take their steps in turn, so that they wait for memory together.
  for (size_t step = 1; step < length_; ++step) {
    for (size_t walk = 0; walk < count; ++walk) {
      NodeId* const next = &nodes[walk * length_ + step];
      if (walk + kLookAhead < count) Prefetch(next[kLookAhead * length_ - 1]);
      if (next[-1] == kStopped) continue;
      const Arcs arcs = graph_.ArcsOf(next[-1]);
      if (arcs.size() == 0) continue;
      *next = biased && step > 1 && arcs.size() > 1 ? BiasedStep(next[-2], arcs, randoms[walk])
                                                    : arcs.Draw(randoms[walk]);
      graph_.Prefetch(*next);
    }
  }
  return nodes;
}

// Rejection sampling, as in KnightKing (Yang et al., 2019): a dart is thrown at a box that is as
// wide as the weights, and as high as the largest bias. What the way back has above that is kept
// apart.
NodeId Walker::BiasedStep(NodeId last, const Arcs& arcs, Random& random) const {
  const Arcs last_arcs = graph_.ArcsOf(last);
  const auto [low, high] = std::minmax({1.0, away_});
  double apart = 0;
  if (back_ > high) {
    const auto [directed, weighted] = graph_.kind();
    const uint32_t units =
        directed || weighted
            ? arcs.Find(last).transform([&](size_t arc) { return arcs.units(arc); }).value_or(0)
            : 1;
    apart = (back_ - high) * units / arcs.units();
  }
  // After this many misses, the exact way is no slower.
  for (size_t darts = 8 + std::min(arcs.size(), last_arcs.size()); darts > 0; --darts) {
    const double height = FineUnit(random) * (high + apart);
    if (height >= high) return last;
    const NodeId next = arcs.Draw(random);
    if (next == last ? height < back_ : height < low || height < (last_arcs.Find(next) ? 1 : away_))
      return next;
  }
  return ExactStep(last, last_arcs, arcs, random);
}

// Its time goes by the smaller of the two nodes' degrees.
NodeId Walker::ExactStep(NodeId last, const Arcs& last_arcs, const Arcs& arcs,
                         Random& random) const {
  std::vector<size_t> near = SharedArcs(arcs, last_arcs);
  if (const auto back = arcs.Find(last); back && !last_arcs.Find(last))
    near.insert(std::ranges::lower_bound(near, *back), *back);
  const auto weight = [&](size_t arc) {
    return arcs.units(arc) * (arcs.target(arc) == last ? back_ : 1);
  };
  double near_weight = 0;
  uint32_t far_units = arcs.units();
  for (const size_t arc : near) {
    near_weight += weight(arc);
    far_units -= arcs.units(arc);
  }

  double place = FineUnit(random) * (near_weight + away_ * far_units);
  for (const size_t arc : near) {
    place -= weight(arc);
    if (place < 0) return arcs.target(arc);
  }
  if (far_units == 0) return arcs.target(near.back());  // Rounding left a little over.
  uint32_t unit = random.Below(far_units);
  for (const size_t arc : near) {
    if (arcs.begin(arc) <= unit) unit += arcs.units(arc);
  }
  return arcs.TargetAt(unit);
}

}  // namespace w2v
