#include <algorithm>
#include <string>

#include "base/compress.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/unicode.h"
#include "corpus/contents.h"
#include "corpus/whole_text.h"
#include "graph/walker.h"

namespace w2v {

absl::Status SaveWalks(const Corpus& graph, const Options& options, OutputFile& file) {
  W2V_RETURN_IF_ERROR(Validate(options));
  const auto& walks = graph.contents().walks;
  if (!walks) return Invalid("walks need a graph");
  const auto words = graph.vocabulary().entries();
  const bool tabs = std::ranges::any_of(words, [](const WordCount& entry) {
    return FindSpace(entry.word) != std::string_view::npos;
  });
  const Walker walker(*walks->graph, options);
  const Chunking batches{walks->graph->nodes() * options.walks, DivideUp(8192, walker.length())};
  const auto spell = [&](size_t batch) {
    const auto [begin, end] = batches[batch];
    std::string text;
    for (const std::vector<NodeId> nodes = walker.Walks(0, begin, end - begin);
         const auto walk : nodes | std::views::chunk(walker.length())) {
      const size_t start = text.size();
      for (const NodeId node : walk) {
        if (node == Walker::kStopped || walks->word_of_node[node] == words.size()) continue;
        if (text.size() > start) text += tabs ? '\t' : ' ';
        const std::string& word = words[walks->word_of_node[node]].word;
        tabs ? AppendCell(word, text) : void(text += word);
      }
      text += '\n';
    }
    return text;
  };
  return WithThreads(options.threads, [&] {
    return WriteCompressed(file, Payload::kProse, [&](const OutputFile::Sink& sink) {
      return SpellInOrder(batches.chunks(), spell, sink);
    });
  });
}

}  // namespace w2v
