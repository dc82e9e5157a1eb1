#include "app/summary.h"

#include "base/format.h"
#include "corpus/contents.h"
#include "model/state.h"
#include "w2v/instruction_set.h"

namespace w2v {

void WarnOfOddities(const Oddities& oddities, Console& console) {
  const auto warn = [&](const Oddity& oddity, const std::string& fault, const char* result) {
    if (oddity.count == 0) return;
    console.Warn(Format("{} of the tokens had {}, the first at byte {} of {}. {}",
                        Grouped(oddity.count), fault, Grouped(oddity.first_offset),
                        oddity.first_file, result));
  };
  warn(oddities.escaped, "invalid UTF-8 or NUL bytes",
       "Such bytes are spelled \\xHH; -encoding NAME reads other encodings.");
  warn(oddities.overlong, Format("more than {} bytes", Grouped(kMaxWordBytes)),
       "They are skipped.");
}

void WarnOfLittleText(const Corpus& corpus, const Options& options, const Progress& last,
                      Console& console) {
  if (!options.sample || options.max_steps > 0 || last.trained_tokens >= last.tokens / 4 ||
      last.trained_tokens >= 100 * corpus.vocabulary().size()) {
    return;
  }
  console.Warn(Format("-sample {} left only {} tokens to train on in all epochs",
                      Shortest(*options.sample), Grouped(last.trained_tokens)));
}

void WarnOfEmptyDocuments(const Corpus& corpus, Console& console) {
  const Vocabulary documents = corpus.documents();
  const auto empty = std::ranges::count(documents.entries(), 0, &WordCount::count);
  if (empty == 0) return;
  console.Warn(
      Format("{} of the documents, such as '{:.60}', have no word of the vocabulary, so their "
             "vectors are zero",
             Grouped(empty), std::ranges::find(documents.entries(), 0, &WordCount::count)->word));
}

void WarnOfUntrained(const Corpus& corpus, const Checkpoint& state, Console& console) {
  WarnOfEmptyDocuments(corpus, console);
  if (!state.has_word_vectors()) return;
  const Model& model = StateOf(state).model;
  std::vector<WordId> untrained = corpus.contents().lone_words;
  std::erase_if(untrained, [&](WordId word) {
    return !IsZero(model[kInputs][word].first(model.layout.size));
  });
  if (untrained.empty()) return;
  console.Warn(
      Format("{} of the keys, such as '{:.60}', {}. They are not trained: "
             "their vectors are zero, and they are never given as neighbours",
             Grouped(untrained.size()), corpus.vocabulary().word(untrained.front()),
             corpus.contents().walks ? "have no edge" : "never share a line with another"));
}

void DescribeTables(const TableReport& tables, Console& console) {
  if (!tables.chosen_columns.empty()) {
    console.Say(
        Format("Column:  '{:.200}'; -column chooses another", Join(tables.chosen_columns, "', '")));
  }
  if (const std::vector<std::string>& edge = tables.edge_columns; !edge.empty()) {
    console.Say(Format("Columns: source {}, target {}, {}", edge[0], edge[1],
                       edge.size() > 2 ? "weight " + edge[2] : "no weight"));
  }
  const TableCounts& counts = tables.counts;
  if (counts.rows == 0) return;
  std::vector<std::string> skipped;
  for (const auto& [rows, cell] :
       {std::pair(counts.without_group, "group"), std::pair(counts.without_text, "value"),
        std::pair(counts.without_order, "time")}) {
    if (rows > 0) skipped.push_back(Format("{} with no {}", Grouped(rows), cell));
  }
  console.Say(Format("Rows:    {}{}{}", Grouped(counts.rows), skipped.empty() ? "" : "; skipped ",
                     Join(skipped, ", ")));
  if (tables.groups == 0) return;
  console.Say(Format(
      "Groups:  {}, in {} lines{}", Grouped(tables.groups), Grouped(tables.lines),
      tables.order_unit.empty() ? "" : Format("; times are {} since 1970", tables.order_unit)));
}

void DescribePhrases(const Phrases& phrases, Console& console) {
  console.Say(Format("Phrases: {}", Grouped(phrases.entries().size())));
}

void DescribeCorpus(const Corpus& corpus, const Options& options, Console& console) {
  DescribeTables(corpus.tables(), console);
  if (corpus.phrases()) DescribePhrases(*corpus.phrases(), console);
  if (const auto& walks = corpus.contents().walks) {
    const Graph& graph = *walks->graph;
    console.Say(Format("Graph:   {}, {} nodes and {} {} edges", DescribeInputs(options),
                       Grouped(graph.nodes()), Grouped(graph.edges()),
                       graph.kind().directed ? "directed" : "undirected"));
    console.Say(Format("Walks:   {} from each node, of length {}, p {}, q {}", options.walks,
                       options.walk_length, Shortest(options.p), Shortest(options.q)));
    return;
  }
  console.Say(Format(
      "Corpus:  {}, {} tokens of {} words{}", DescribeInputs(options), Grouped(corpus.tokens()),
      Grouped(corpus.vocabulary().size()),
      options.documents ? Format(", in {} documents", Grouped(corpus.documents().size())) : ""));
}

void DescribeStart(const Checkpoint& earlier, const Corpus& corpus, const Options& options,
                   bool kept_outputs, Console& console) {
  const size_t old = earlier.vocabulary().size();
  console.Say(Format("Start:   {} old words{} and {} new; the rate{} afresh", Grouped(old),
                     options.freeze ? ", frozen," : "", Grouped(corpus.vocabulary().size() - old),
                     kept_outputs ? " starts" : " and the output vectors start"));
  const auto describe = [&](uint64_t words, const std::string& reason) {
    if (words > 0)
      console.Say(Format("         {} new {} left out: {}", Grouped(words),
                         words == 1 ? "word is" : "words are", reason));
  };
  describe(corpus.left_out().rare,
           Format("under -min-count {} in the new text", options.min_count));
  describe(corpus.left_out().past_limit, Format("past -max-vocab {}", options.max_vocab));
}

void DescribeModel(const Config& config, std::string_view task, Console& console) {
  const Options& options = config.options;
  const Recipe& recipe = config.recipe;
  console.Say(Format("Model:   {}, size {}, window {}, sample {}", task, options.size,
                     options.window, Shortest(recipe.sample)));
  if (const auto& rule = recipe.ngrams) {
    console.Say(Format("N-grams: {} to {} characters, in {} buckets", rule->shortest, rule->longest,
                       Grouped(rule->buckets)));
  }
  console.Say(Format("Loss:    {}{}, negative {}, {}, alpha {}, iter {}", Name(recipe.loss),
                     recipe.tree && recipe.negative > 0 ? " and hs" : "", recipe.negative,
                     Name(recipe.optimizer), Shortest(recipe.first_rate), recipe.epochs));
  const int threads = std::min(recipe.threads, recipe.workers);
  std::string note;
  if (options.threads > threads)
    note = Format(" (one for each core, of {} asked for)", options.threads);
  if (options.deterministic) note = Format(" (deterministic, as {})", recipe.workers);
  console.Say(Format("Threads: {}, with {}{}", threads, InstructionSet(), note));
}

}  // namespace w2v
