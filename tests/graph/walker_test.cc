#include "graph/walker.h"

#include <cmath>
#include <map>
#include <ranges>

#include "support/support.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;

Graph GraphOf(size_t nodes, const std::vector<Edge>& edges, Graph::Kind kind) {
  return {nodes, edges.size(), [&](size_t index) { return edges[index]; }, kind};
}

// The share of a node's weight that goes to each node.
std::vector<double> SharesFrom(const Graph& graph, NodeId node) {
  std::vector<double> shares(graph.nodes());
  const Arcs arcs = graph.ArcsOf(node);
  for (size_t arc = 0; arc < arcs.size(); ++arc)
    shares[arcs.target(arc)] = std::round(1e3 * arcs.units(arc) / arcs.units()) / 1e3;
  return shares;
}

TEST(Graph, RepeatsLoopsAndBothDirectionsMeanWhatTheDocsSay) {
  const std::vector<Edge> edges = {{0, 1, 1}, {0, 1, 2}, {1, 0, 1},
                                   {2, 0, 5}, {0, 0, 2}, {0, 3, 0}};
  const Graph weighted = GraphOf(4, edges, {.weighted = true});
  EXPECT_THAT(SharesFrom(weighted, 0), ElementsAre(0.2, 0.3, 0.5, 0));
  EXPECT_EQ(weighted.edges(), 3);
  EXPECT_THAT(weighted.IsolatedNodes(), ElementsAre(3));
  EXPECT_THAT(SharesFrom(GraphOf(4, edges, {true, true}), 0), ElementsAre(0.4, 0.6, 0, 0));
  EXPECT_THAT(SharesFrom(GraphOf(4, edges, {}), 0), ElementsAre(0.333, 0.333, 0.333, 0));
}

TEST(Walker, StartsFromEveryNodeInEachRoundAndStopsAtADeadEnd) {
  const Graph graph = GraphOf(6, {{0, 1}, {1, 2}}, {.directed = true});
  Options options = Options::ForGraph();
  options.walk_length = 4;
  const Walker walker(graph, options);
  const std::vector<NodeId> nodes = walker.Walks(0, 6, 6);
  std::map<NodeId, std::vector<NodeId>> walks;
  for (const auto walk : nodes | std::views::chunk(4)) walks[walk.front()].assign_range(walk);
  EXPECT_EQ(walks.size(), 6);
  EXPECT_THAT(walks[0], ElementsAre(0, 1, 2, Walker::kStopped));
  EXPECT_THAT(graph.IsolatedNodes(), ElementsAre(3, 4, 5));
}

struct Bias {
  double p;
  double q;
};

class TransitionTest : public testing::TestWithParam<std::tuple<bool, bool, Bias>> {};

TEST_P(TransitionTest, FrequenciesAreTheExactSecondOrderOnes) {
  const auto [directed, weighted, bias] = GetParam();
  constexpr NodeId kNodes = 8;
  Random random(3);
  std::vector<Edge> edges;
  std::array<std::array<double, kNodes>, kNodes> weights{};
  for (NodeId a = 0; a < kNodes; ++a) {
    for (NodeId b = directed ? 0 : a; b < kNodes; ++b) {
      if (random.Unit() > 0.55) continue;
      weights[a][b] = edges.emplace_back(a, b, weighted ? 0.2F + 5 * random.Unit() : 1).weight;
      if (!directed) weights[b][a] = weights[a][b];
    }
  }
  const Graph graph = GraphOf(kNodes, edges, {directed, weighted});
  Options options = Options::ForGraph();
  options.walk_length = 5;
  options.p = bias.p;
  options.q = bias.q;
  const std::vector<NodeId> nodes = Walker(graph, options).Walks(0, 0, 30000);
  std::map<std::pair<NodeId, NodeId>, std::array<double, kNodes>> counts;
  for (size_t at = 0; at < nodes.size(); ++at) {
    if (at % 5 >= 2 && nodes[at] != Walker::kStopped)
      ++counts[{nodes[at - 2], nodes[at - 1]}][nodes[at]];
  }

  ASSERT_GT(counts.size(), 20);
  for (const auto& [step, seen] : counts) {
    const auto [last, node] = step;
    std::array<double, kNodes> exact = weights[node];
    for (NodeId next = 0; next < kNodes; ++next)
      exact[next] /= next == last ? bias.p : weights[last][next] > 0 ? 1 : bias.q;
    const double draws = std::ranges::fold_left(seen, 0.0, std::plus<>());
    const double total = std::ranges::fold_left(exact, 0.0, std::plus<>());
    for (NodeId next = 0; next < kNodes; ++next) {
      const double chance = exact[next] / total;
      EXPECT_NEAR(seen[next], draws * chance, 1 + 4.5 * std::sqrt(draws * chance * (1 - chance)))
          << last << " " << node << " " << next;
    }
  }
}

// The extreme ones are drawn in the exact way, after the darts have missed.
INSTANTIATE_TEST_SUITE_P(Walker, TransitionTest,
                         testing::Combine(testing::Bool(), testing::Bool(),
                                          testing::Values(Bias{1, 1}, Bias{0.25, 4}, Bias{3, 0.25},
                                                          Bias{1e9, 1e9}, Bias{1e6, 1e-6},
                                                          Bias{1e-2, 30})));

}  // namespace
}  // namespace w2v::test
