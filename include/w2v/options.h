#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/status.h>
#include <cstddef>

// Everything here is a plain value. Threads may share one as long as none of them changes it.

namespace w2v {

enum class Tokenize { kSpaces, kWords };
enum class InputFormat { kText, kJsonLines, kCsv, kTsv, kParquet };
enum class DocumentModel { kDbow, kDm };
enum class DocumentUnit { kLine, kFile };
enum class PhraseScore { kWord2phrase, kNpmi };

// docs/losses.md says which of these to choose.
enum class Loss { kNegativeSampling, kNce, kHierarchicalSoftmax, kMultiLabel, kMargin };
enum class Optimizer { kSgd, kAdagrad, kAdam };
enum class Noise { kUnigram, kLogUniform };
enum class BatchLoss { kSum, kMean };
enum class InitialValues { kSmall, kTutorial };
enum class Prune { kNone, kCount, kPmi, kTfIdf };

inline constexpr size_t kMaxPhrasePasses = 16;

// What to train on, and how. Each field is the command's flag of the same name, and
// docs/commands.md gives its range. A field that is left empty takes its default; see Recipe.
struct Options {
  // node2vec's defaults: the inputs are edge lists, and the vectors are their nodes'.
  static Options ForGraph();

  // Reading the text.

  // Files, archives, folders, pipes, or "-" for standard input.
  std::vector<std::string> inputs;
  // Such as "latin1". If it is empty, the text is UTF-8, or what its byte-order mark says.
  std::string encoding;
  // kSpaces splits at white space. kWords finds the words of prose and folds their case, which
  // takes longer.
  Tokenize tokenize = Tokenize::kSpaces;
  // By default, each file's extension or first bytes tell.
  std::optional<InputFormat> input_format;
  // One character. It splits plain lines into tokens, which may then hold spaces.
  std::string separator;
  // The column of a table to train on: a name, a dotted path, or a number from 1. By default it is
  // the one named "text", or the only one of text.
  std::string column;
  // These make a table an event log. Each cell of `column` is then a token, and the rows that share
  // a value of `group_by` are a line, in the order of `order_by` or else of the table.
  std::string group_by;
  std::string order_by;
  // A longer pause than this starts a new line: such as "30m", or a number in `order_by`'s units.
  std::string gap;
  // Whether 01/02/2011 is in February. By default the other dates must show that.
  std::optional<bool> day_first;
  // A file of words and counts to use, in place of those of the inputs.
  std::string read_vocab;
  // The folder for scratch files, which take four bytes for each token. If it is empty, that is
  // $TMPDIR when it is on a disk, and otherwise /var/tmp.
  std::string temp_dir;
  // Words that occur less often are dropped. The model's memory grows with the words that are left.
  int64_t min_count = 5;
  // Keeps only this many of the most frequent words. 0 sets no limit.
  int64_t max_vocab = 0;
  // The passes that find phrases such as "new_york". Each can join what earlier ones made.
  int64_t phrases = 0;
  // How a pair of words is scored, and the score above which it is joined: by default 100, or 0.5
  // for kNpmi.
  PhraseScore phrase_score = PhraseScore::kWord2phrase;
  std::optional<double> phrase_threshold;
  // A table of phrases to join, in place of finding them.
  std::string read_phrases;

  // A graph. See docs/graphs.md.

  // The walks from each node in an epoch. Unless it is 0, the inputs are edge lists.
  int64_t walks = 0;
  // The nodes in a walk.
  int64_t walk_length = 80;
  // A low `p` makes a walk step back, and a low `q` makes it move away.
  double p = 1;
  double q = 1;
  bool directed = false;
  // Columns, named as `column` is. By default they are those with these names, or else the first
  // three. The weight "none" ignores any weights.
  std::string source;
  std::string target;
  std::string weight;
  // Whether an edge list's first row names its columns. By default its cells tell.
  std::optional<bool> header;

  // Documents. See docs/documents.md.

  // Trains a vector for each document. With kDbow it predicts the document's words, and with kDm it
  // joins each window of CBOW.
  std::optional<DocumentModel> documents;
  // Whether kDbow trains the words' own vectors too; by default it does not. kDm always does.
  std::optional<bool> train_words;
  // kLine is a line of plain text, a table's row, or with `group_by` a group.
  DocumentUnit document_per = DocumentUnit::kLine;
  // The column with each row's key. Without one, rows are numbered from 0.
  std::string id_column;

  // The model.

  // Skip-gram predicts a word's neighbours from it. CBOW predicts a word from the mean of its
  // neighbours, which is faster but learns less about rare words.
  bool cbow = false;
  // The numbers in each vector. Time and memory grow in proportion.
  int64_t size = 100;
  // How far away a neighbour can be. Wide windows learn topics, and narrow ones syntax.
  int64_t window = 5;
  // Draws this many neighbours for each word. 0 draws a radius instead, as word2vec.c does.
  int64_t num_skips = 0;
  // Words whose share of the text is above this are thinned out, which saves time. 0 keeps all.
  // The default is 0.001, or more if there are only a few hundred words.
  std::optional<double> sample;
  // The shortest and longest character n-grams, and the rows that they share. Setting any of these
  // turns subwords on, unless `maxn` or `bucket` is 0. Unknown words then get vectors too, and
  // training takes several times as long.
  std::optional<int64_t> minn;
  std::optional<int64_t> maxn;
  std::optional<int64_t> bucket;

  // The loss.

  Loss loss = Loss::kNegativeSampling;
  // Adds Huffman softmax to negative sampling, or replaces it if `negative` is 0.
  bool hs = false;
  // The noise words for each predicted word. More give better vectors from a small text, and take
  // more time.
  std::optional<int64_t> negative;
  // kUnigram draws a word by its count to the power `ns_exponent`, and kLogUniform by its rank.
  Noise noise = Noise::kUnigram;
  double ns_exponent = 0.75;
  // For Loss::kMargin: by how much a neighbour must outscore each noise word.
  double margin = 1;

  // The run.

  // Adagrad doubles the model's memory, and Adam triples it.
  std::optional<Optimizer> optimizer;
  // The passes over the text, or epochs.
  std::optional<int64_t> iter;
  // The learning rate falls in a straight line from `alpha` to `min_alpha`.
  std::optional<double> alpha;
  std::optional<double> min_alpha;
  // The pairs of words in one step of the optimizer, and whether their losses are summed or
  // averaged. Plain SGD is faster without batches, and has none unless one of these is set.
  std::optional<int64_t> batch_size;
  BatchLoss batch_loss = BatchLoss::kSum;
  // Ends the run after this many batches. 0 sets no limit.
  int64_t max_steps = 0;
  // kSmall starts the vectors as gensim does, and kTutorial as TensorFlow's tutorial does.
  InitialValues initial = InitialValues::kSmall;
  // Visits the chunks of the text in a new order in each epoch, which helps on sorted text.
  bool shuffle = false;
  // Holds fixed the vectors that a run takes over from an earlier one.
  bool freeze = false;
  // A held-out text, whose loss is measured after each epoch.
  std::string validate;
  // With one thread, the same seed gives the same vectors.
  int64_t seed = 1;
  // Gives the same vectors for the same seed and `threads` on any number of cores. It takes about
  // twice as long.
  bool deterministic = false;
  // 0 takes all the cores that the process may use. No more than those are ever used.
  int64_t threads = 0;

  // These are only for Loss::kMultiLabel.

  // A file with a tag for each token of the corpus. Words then predict tags, and not other words.
  std::string labels;
  // Learns a bias for each word and each label, so that the vectors need not encode frequency.
  bool bias = true;
  // The strength of the penalty on long vectors; by default 1.
  std::optional<double> l2;
  // The score by which a word's weak labels are dropped; by default kPmi. A label must score at
  // least `prune_threshold`, and be among the word's `prune_top` best unless that is 0.
  std::optional<Prune> prune;
  std::optional<double> prune_threshold;
  int64_t prune_top = 0;
};

// Flags' names and values, as the command takes them.
using Settings = std::vector<std::pair<std::string, std::string>>;

// Names the first option that is out of range or contradicts another.
absl::Status Validate(const Options& options);

// Which character n-grams a word has, and how many rows they share.
struct NgramRule {
  uint32_t shortest = 0;
  uint32_t longest = 0;
  uint32_t buckets = 0;

  bool operator==(const NgramRule&) const = default;
};

// What a run does where the options leave it open.
struct Recipe {
  explicit Recipe(const Options& options);

  bool cbow;          // As kDm is too.
  bool trains_words;  // If not, only documents get vectors.
  Loss loss;
  bool tree;  // Hierarchical softmax, alone or on top of negative sampling.
  Optimizer optimizer;
  int64_t negative;
  double sample;  // Unless it is given, a run on a few hundred words or fewer takes a higher one.
  int64_t epochs;
  double first_rate;
  double last_rate;
  int64_t batch_size;  // Pairs, or for kMultiLabel words; there 0 leaves it to the vocabulary.
  bool batched;        // If not, rows move after each tile.
  int threads;         // Never more than the cores.
  int workers;         // The same, but a deterministic run has as many as were asked for.
  double l2;
  Prune prune;
  double prune_threshold;
  double phrase_threshold;
  std::optional<NgramRule> ngrams;
  double usual_rate;  // What `first_rate` would be by default.
};

// As the command spells them.
const char* Name(Loss loss);
const char* Name(Optimizer optimizer);

// For messages, such as "a.txt and 2 more".
std::string DescribeInputs(const Options& options);

}  // namespace w2v
