#include "corpus/graph_corpus.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/choose_words.h"
#include "corpus/edge_text.h"
#include "corpus/encoder.h"
#include "graph/walker.h"

namespace w2v {
namespace {

struct NamedGraph {
  Vocabulary nodes;
  std::shared_ptr<const Graph> graph;
  bool integer_keys = false;
  TableReport tables = {};
  Oddities oddities = {};
};

absl::StatusOr<NamedGraph> GraphOfFiles(const Options& options, const Reading& reading) {
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  Encoder encoder(std::move(scratch), Tokenize::kSpaces, {});
  EdgeFacts facts;
  W2V_ASSIGN_OR_RETURN(const Oddities oddities, encoder.Count([&](const PieceSink& sink) {
    return ReadEdges(options, reading, sink, facts);
  }));
  if (facts.tables.counts.rows == facts.tables.counts.skipped())
    return Invalid("{} has no edges: no row has both a source and a target",
                   DescribeInputs(options));
  Options every_node = options;
  every_node.min_count = every_node.max_vocab = 0;
  W2V_ASSIGN_OR_RETURN(const ChosenWords nodes,
                       ChooseCountedWords(encoder.counters(), every_node, Vocabulary({}), {}));
  W2V_ASSIGN_OR_RETURN(const EncodedText text,
                       encoder.Encode(nodes.vocabulary, Encoder::kKnownWords));
  const auto edge = [&, ends = text.tokens()](size_t index) {
    return Edge{ends[2 * index].word(), ends[2 * index + 1].word(),
                facts.weights.empty() ? 1 : facts.weights[index]};
  };
  return NamedGraph{nodes.vocabulary,
                    std::make_shared<Graph>(nodes.vocabulary.size(), text.tokens().size() / 2, edge,
                                            Graph::Kind{options.directed, !facts.weights.empty()}),
                    facts.only_integers, facts.tables, oddities};
}

absl::StatusOr<NamedGraph> GraphOfList(const EdgeList& list, const Options& options,
                                       KeyType key_type) {
  const auto& [nodes, ends, weights] = list;
  if (ends.size() % 2 != 0 || (!weights.empty() && 2 * weights.size() != ends.size()))
    return Invalid("an edge list needs two nodes for each edge, and a weight for all or none");
  if (nodes.has_repeats() || nodes.size() > Token::kMaxWords ||
      std::ranges::any_of(ends, [&](WordId node) { return node >= nodes.size(); }))
    return Invalid("an edge list needs a different key for each of its nodes");
  const bool weighted = !weights.empty() && options.weight != "none";
  for (size_t index = 0; weighted && index < weights.size(); ++index) {
    if (const absl::Status status = CheckWeight(weights[index]); !status.ok()) {
      return Invalid("the edge from '{:.60}' to '{:.60}': {}", nodes.word(ends[2 * index]),
                     nodes.word(ends[2 * index + 1]), MessageOf(status));
    }
  }
  const auto edge = [&](size_t index) {
    return Edge{ends[2 * index], ends[2 * index + 1], weighted ? weights[index] : 1};
  };
  return NamedGraph{nodes,
                    std::make_shared<Graph>(nodes.size(), ends.size() / 2, edge,
                                            Graph::Kind{options.directed, weighted}),
                    key_type != KeyType::kText};
}

// For one walk from each node. It is an estimate from other walks, which are the same for any seed.
std::vector<double> VisitsInRound(const Graph& graph, Options options) {
  options.seed = -1;
  const Walker walker(graph, options);
  constexpr size_t kEnoughVisits = size_t{1} << 19;
  const size_t rounds =
      std::min<size_t>(options.walks, DivideUp(kEnoughVisits, graph.nodes() * walker.length()));
  const Chunking batches{rounds * graph.nodes(), DivideUp(8192, walker.length())};
  std::vector<std::atomic<uint64_t>> counts(graph.nodes());
  tbb::parallel_for(size_t{0}, batches.chunks(), [&](size_t batch) {
    AllowInterrupt();
    const auto [begin, end] = batches[batch];
    const std::vector<NodeId> nodes = walker.Walks(0, begin, end - begin);
    for (size_t at = 0; at < nodes.size(); ++at) {
      if (const NodeId ahead = nodes[std::min(at + 16, nodes.size() - 1)];
          ahead != Walker::kStopped)
        __builtin_prefetch(&counts[ahead], 1);
      if (nodes[at] != Walker::kStopped) counts[nodes[at]].fetch_add(1, std::memory_order_relaxed);
    }
  });
  return counts | std::views::transform([&](uint64_t count) {
           return static_cast<double>(count) / static_cast<double>(rounds);
         }) |
         std::ranges::to<std::vector>();
}

absl::StatusOr<ChosenWords> ChooseNodes(const Vocabulary& nodes, std::span<const double> visits,
                                        const Options& options, const Reading& reading) {
  if (reading.fixed_words) return ChosenWords{*reading.fixed_words, {}};
  const Vocabulary old = reading.old_words.value_or(Vocabulary({}));
  return ChooseCountedWords({}, options, old, {}, [&](const auto&... /*arguments*/) {
    Selection selection;
    for (const auto [node, in_round] : std::views::zip(nodes.entries(), visits))
      selection.Offer(node.word, std::llround(in_round * static_cast<double>(options.walks)),
                      options, old);
    return selection;
  });
}

// A sum over the arcs, so that the order of the edges does not matter.
uint64_t HashOf(const NamedGraph& named) {
  std::vector<uint64_t> keys;
  keys.reserve(named.nodes.size());
  for (const WordCount& node : named.nodes.entries()) keys.push_back(StableHash::Of(node.word));
  std::atomic<uint64_t> total = 0;
  tbb::parallel_for(tbb::blocked_range<NodeId>(0, keys.size()), [&](const auto& range) {
    uint64_t sum = 0;
    for (NodeId node = range.begin(); node < range.end(); ++node) {
      const Arcs arcs = named.graph->ArcsOf(node);
      uint64_t of_node = 1;
      for (size_t arc = 0; arc < arcs.size(); ++arc)
        of_node += keys[arcs.target(arc)] * arcs.units(arc);
      sum += StableHash::Of(std::array{keys[node], of_node});
    }
    total += sum;
  });
  return total;
}

}  // namespace

absl::StatusOr<Corpus::Contents> ReadGraph(const Options& options, const Reading& reading) {
  if (reading.save_lines != nullptr)
    return Invalid("-save-lines is for text; w2v-fast walks writes walks");
  W2V_ASSIGN_OR_RETURN(const NamedGraph named,
                       reading.edges ? GraphOfList(*reading.edges, options, reading.key_type)
                                     : GraphOfFiles(options, reading));
  if (named.graph->edges() == 0) return Invalid("{} has no edges", DescribeInputs(options));
  const std::vector<double> visits = VisitsInRound(*named.graph, options);
  W2V_ASSIGN_OR_RETURN(const ChosenWords chosen,
                       ChooseNodes(named.nodes, visits, options, reading));
  const Vocabulary& words = chosen.vocabulary;

  Corpus::Contents::Walks walks{.graph = named.graph, .visits = std::vector<double>(words.size())};
  std::vector<bool> paired(words.size());
  for (const auto [node, in_round] : std::views::zip(named.nodes.entries(), visits)) {
    const WordId word =
        walks.word_of_node.emplace_back(words.Find(node.word).value_or(words.size()));
    if (word == words.size()) continue;
    walks.visits[word] = in_round;
    paired[word] = true;
  }
  for (const NodeId node : named.graph->IsolatedNodes()) {
    if (walks.word_of_node[node] < words.size()) paired[walks.word_of_node[node]] = false;
  }
  if (!std::ranges::contains(paired, true))
    return Invalid("no node of the model has an edge in {}", DescribeInputs(options));
  std::vector<WordId> lone_words;
  for (WordId word = 0; word < words.size(); ++word) {
    if (!paired[word]) lone_words.push_back(word);
  }

  std::vector<WordId> order;
  if (reading.old_words) {
    order = OldWordsFirst(words, *reading.old_words);
  } else if (reading.edges && !reading.fixed_words) {
    std::ranges::remove_copy(walks.word_of_node, std::back_inserter(order), words.size());
  }
  const bool integers =
      named.integer_keys && std::ranges::all_of(words.entries(), IsInteger, &WordCount::word);
  return Corpus::Contents{.vocabulary = words,
                          .text = {{}, 0, 0},
                          .tokens = named.graph->nodes() * options.walks * options.walk_length,
                          .fingerprint = {.counts = HashOf(named)},
                          .left_out = chosen.left_out,
                          .oddities = named.oddities,
                          .output_order = std::move(order),
                          .key_type = integers ? KeyType::kInteger : KeyType::kText,
                          .tables = named.tables,
                          .lone_words = std::move(lone_words),
                          .walks = std::move(walks)};
}

}  // namespace w2v
