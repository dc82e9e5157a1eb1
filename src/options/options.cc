#include "w2v/options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/status.h"
#include "options/conflicts.h"
#include "options/input.h"
#include "options/losses.h"
#include "options/table.h"

namespace w2v {
namespace {

// In the order of the enumerations.
constexpr std::array kTokenizers = {"spaces", "words"};
constexpr std::array kInputFormats = {"text", "jsonl", "csv", "tsv", "parquet"};
constexpr std::array kDocumentModels = {"dbow", "dm"};
constexpr std::array kDocumentUnits = {"line", "file"};
constexpr std::array kPhraseScores = {"word2phrase", "npmi"};
constexpr auto kLossNames = [] {
  std::array<const char*, kLosses.size()> names{};
  std::ranges::transform(kLosses, names.begin(), &LossTraits::name);
  return names;
}();
constexpr std::array kOptimizers = {"sgd", "adagrad", "adam"};
constexpr std::array kNoises = {"unigram", "log-uniform"};
constexpr std::array kBatchLosses = {"sum", "mean"};
constexpr std::array kInitialValues = {"small", "tutorial"};
constexpr std::array kPrunes = {"none", "count", "pmi", "tfidf"};

constexpr std::string_view kColumn = "a name, a dotted path, or a number from 1";

// These say how to read the inputs, so they go with them: a later run does not inherit them.
OptionTable InputOptions(Options& options) {
  OptionTable table = {
      {"input-format", Choose(options.input_format, kInputFormats),
       "by default as each file's extension or first bytes say"},
      {.name = "column",
       .value = &options.column,
       .help = "of a table, to train on; by default the one named text, or the only one of text",
       .expects = kColumn},
      {.name = "group-by",
       .value = &options.group_by,
       .help = "make each cell a token, and the rows that agree in this column a line",
       .expects = kColumn},
      {.name = "order-by",
       .value = &options.order_by,
       .help = "sort each group by this column of numbers or times; by default as the rows come",
       .expects = kColumn},
      {.name = "gap",
       .value = &options.gap,
       .help = "start a new line after a longer pause than this",
       .expects = "a time such as 90s, 30m, 2h, 1d or 1w, or a number in the column's own units"},
      {.name = "day-first",
       .value = &options.day_first,
       .help = "1 reads 01/02/2011 as 1 February, 0 as 2 January; by default other dates must tell",
       .is_switch = true},
      {.name = "separator",
       .value = &options.separator,
       .help = "split plain lines at this alone, so that tokens may hold spaces",
       .expects = "a single character, or the word tab"}};
  for (Option& option : table) option.scope = Scope::kProcess;
  return table;
}

OptionTable GraphOptions(Options& options) {
  const auto column = [](std::string_view name, std::string& value, std::string_view help) {
    return Option{
        .name = name, .value = &value, .help = help, .scope = Scope::kProcess, .expects = kColumn};
  };
  return {
      {"walks", &options.walks, "graphs: walks from each node in an epoch; -graph makes it 10", 0,
       1e5},
      {"walk-length", &options.walk_length, "graphs: nodes in a walk", 2, 1e4},
      {"p", &options.p, "graphs: under 1, walks step back more often", 1e-9, 1e9},
      {"q", &options.q, "graphs: under 1, walks move away more often", 1e-9, 1e9},
      Switch("directed", options.directed, "graphs: 1 follows each edge only from its source"),
      column("source", options.source, "graphs: by default the column of this name, or the first"),
      column("target", options.target, "graphs: by default the column of this name, or the second"),
      column("weight", options.weight,
             "graphs: by default the column of this name, or any third; none ignores it"),
      {.name = "header",
       .value = &options.header,
       .help = "graphs: 1 if the first row names the columns, 0 if not; by default its cells tell",
       .scope = Scope::kProcess,
       .is_switch = true}};
}

OptionTable DocumentOptions(Options& options) {
  return {{"documents", Choose(options.documents, kDocumentModels),
           "train a vector for each document, by this method"},
          {"train-words", &options.train_words,
           "dbow: 1 trains the words too; by default only if -output asks for them"},
          Option{"document-per", Choose(options.document_per, kDocumentUnits),
                 "a document is a line, row or group; or a whole file"}
              .In(Scope::kProcess),
          {.name = "id-column",
           .value = &options.id_column,
           .help = "has each document's key; by default they are numbered from 0",
           .scope = Scope::kProcess,
           .expects = kColumn}};
}

OptionTable Pick(Options& options, std::initializer_list<std::string_view> names) {
  const OptionTable training = TrainingOptions(options);
  OptionTable table;
  for (const std::string_view name : names) table.push_back(*FindOption(name, training));
  return table;
}

}  // namespace

Options Options::ForGraph() {
  Options options;
  options.walks = 10;
  options.size = 128;
  options.window = 10;
  options.iter = 1;
  options.min_count = 1;
  return options;
}

Option GraphOption(std::vector<std::string>& paths) {
  return {"graph", &paths,
          "edge lists to walk on, with -size 128, -window 10, -iter 1 and -min-count 1"};
}

Option ThreadsOption(int64_t& threads) {
  return {"threads",
          &threads,
          "threads, up to one for each core this process may use; 0 takes all",
          0,
          65536,
          {},
          Scope::kProcess};
}

Option TempDirOption(std::string& temp_dir) {
  return Option{"temp-dir", &temp_dir,
                "folder for scratch data; by default $TMPDIR if on disk, else /var/tmp"}
      .In(Scope::kProcess);
}

OptionTable TrainingOptions(Options& options) {
  OptionTable table = {
      {.name = "input",
       .value = &options.inputs,
       .help = "text files or tables, compressed or not; archives; folders; - for standard input",
       .alias = "train",
       .scope = Scope::kProcess},
      {.name = "encoding",
       .value = &options.encoding,
       .help = "of the text; by default UTF-8, or what a byte-order mark says",
       .scope = Scope::kProcess,
       .expects = "a name such as latin1 or shift_jis"},
      {"tokenize", Choose(options.tokenize, kTokenizers),
       "split at white space, or find the words of prose and fold their case"},
      {"cbow", &options.cbow, "1 trains CBOW, 0 skip-gram"},
      {"size", &options.size, "numbers in each vector", 1, 65536},
      {"window", &options.window, "how far away a context word can be", 1, 10000},
      {"num-skips", &options.num_skips,
       "draw this many context words for each centre; 0 draws a radius"},
      {"sample", &options.sample,
       "thin out words above this share (0: none); by default 0.001, or more if there are few *", 0,
       1},
      {"minn", &options.minn, "subwords: characters in the shortest n-gram; by default 3", 0, 100},
      {"maxn", &options.maxn,
       "subwords: in the longest; by default 6, but none of these three flags means no subwords", 0,
       100},
      {"bucket", &options.bucket, "subwords: rows that the n-grams share; by default 2000000", 0,
       1e9},
      {"loss", Choose(options.loss, kLossNames),
       "negative sampling, NCE, Huffman softmax, classification, or ranking by a margin"},
      {"hs", &options.hs, "1 adds Huffman softmax to negative sampling"},
      {"negative", &options.negative, "noise words for each predicted word; by default 5 *", 0,
       10000, "num-sampled"},
      {"noise", Choose(options.noise, kNoises), "draw noise by a word's count, or by its rank"},
      {"ns-exponent", &options.ns_exponent, "draw unigram noise by count to this power", -10, 10},
      {"margin", &options.margin, "-loss margin: by how much a context word must outscore noise",
       0.001, 100},
      {"optimizer", Choose(options.optimizer, kOptimizers), "by default sgd *"},
      {"iter", &options.iter, "epochs; by default 5 *", 1, 1e6},
      {"alpha", &options.alpha, "first learning rate; by default 0.025, or 0.05 for CBOW *", 0,
       1000},
      {"min-alpha", &options.min_alpha, "last learning rate; by default alpha / 10000", 0, 1000},
      {"batch-size", &options.batch_size, "pairs in an optimizer's step; by default 128 *", 1,
       1 << 24},
      {"batch-loss", Choose(options.batch_loss, kBatchLosses), "how a batch's losses are combined"},
      Option{"max-steps", &options.max_steps, "stop after this many batches; 0 runs all epochs"}.In(
          Scope::kRun),
      {"shuffle", &options.shuffle, "1 visits the text's chunks in a new order in each epoch"},
      Option{"freeze", &options.freeze, "1 holds the vectors from -init fixed"}.In(Scope::kRun),
      Option{"validate", &options.validate,
             "held-out text, whose loss is reported after each epoch"}
          .In(Scope::kProcess),
      {"initial", Choose(options.initial, kInitialValues),
       "start as gensim does, or as TensorFlow's tutorial"},
      Option{"labels", &options.labels,
             "multilabel: a tag for each token of the corpus, to predict instead"}
          .In(Scope::kProcess),
      {"bias", &options.bias, "multilabel: 1 learns a bias for each word and each label"},
      {"l2", &options.l2, "multilabel: strength of the penalty on long vectors; by default 1", 0,
       1000},
      {"prune", Choose(options.prune, kPrunes),
       "multilabel: drop weak neighbours by this score; by default pmi"},
      {"prune-threshold", &options.prune_threshold,
       "keep neighbours that score at least this; by default 0", -100},
      {"prune-top", &options.prune_top,
       "keep this many of each word's best neighbours; 0 keeps all"},
      {"min-count", &options.min_count, "drop words that occur less often than this"},
      Option{"max-vocab", &options.max_vocab,
             "keep this many of the most frequent words; 0 keeps all"}
          .In(Scope::kRun),
      Option{"read-vocab", &options.read_vocab, "take the words and their counts from this file"}
          .In(Scope::kProcess),
      {"phrases", &options.phrases, "passes that join words into phrases first", 0,
       kMaxPhrasePasses},
      {"phrase-score", Choose(options.phrase_score, kPhraseScores),
       "how pairs of words are scored"},
      {"phrase-threshold", &options.phrase_threshold,
       "join pairs that score above this; by default 100, or 0.5 for npmi", -1},
      Option{"read-phrases", &options.read_phrases, "join the phrases of this table, and find none"}
          .In(Scope::kProcess),
      {"seed", &options.seed, "with one thread, the same seed gives the same vectors"},
      {"deterministic", &options.deterministic,
       "1 gives the same vectors for the same seed and -threads, but is slower"},
      ThreadsOption(options.threads),
      TempDirOption(options.temp_dir),
  };
  table.insert_range(table.begin() + 1, InputOptions(options));
  table.append_range(GraphOptions(options));
  table.append_range(DocumentOptions(options));
  return table;
}

OptionTable PhraseOptions(Options& options) {
  OptionTable table =
      Pick(options, {"input", "phrase-score", "phrase-threshold", "min-count", "read-phrases",
                     "encoding", "tokenize", "threads", "temp-dir"});
  for (Option& option : table) {
    if (option.name.starts_with("phrase-")) option.name.remove_prefix(option.name.find('-') + 1);
  }
  table.insert(table.begin() + 1, {"passes", &options.phrases,
                                   "each can join what earlier ones made", 1, kMaxPhrasePasses});
  table.append_range(InputOptions(options));
  return table;
}

OptionTable WalkOptions(Options& options) {
  OptionTable table = {{"graph", &options.inputs, "edge lists to walk on"}};
  table.append_range(GraphOptions(options));
  table.append_range(Pick(options, {"input-format", "encoding", "threads", "temp-dir"}));
  table.push_back({"seed", &options.seed, "the same seed gives the same walks"});
  return table;
}

OptionTable InferenceOptions(Options& options) {
  OptionTable table = Pick(options, {"input", "id-column", "document-per", "encoding"});
  table.append_range(InputOptions(options));
  table.append_range(OptionTable{
      {"iter", &options.iter, "epochs; by default as in training", 1, 1e6},
      {"alpha", &options.alpha, "first learning rate; by default as in training", 0, 1000}});
  table.append_range(Pick(options, {"threads", "temp-dir"}));
  return table;
}

absl::Status Validate(const Options& options) {
  Options copy = options;
  for (const Option& option : TrainingOptions(copy)) W2V_RETURN_IF_ERROR(option.CheckRange());
  W2V_RETURN_IF_ERROR(CheckInputOptions(options));
  return CheckConflicts(options, Recipe(options));
}

const char* Name(Loss loss) { return TraitsOf(loss).name; }

const char* Name(Optimizer optimizer) { return kOptimizers[std::to_underlying(optimizer)]; }

std::string DescribeInputs(const Options& options) {
  const std::vector<std::string>& inputs = options.inputs;
  if (inputs.empty()) return "the data";
  return inputs.size() == 1 ? inputs[0] : Format("{} and {} more", inputs[0], inputs.size() - 1);
}

}  // namespace w2v
