#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/status.h>

namespace w2v {

enum class Tokenize { kSpaces, kWords };
enum class PhraseScore { kWord2phrase, kNpmi };

// docs/losses.md says which of these to choose.
enum class Loss { kNegativeSampling, kNce, kHierarchicalSoftmax, kMultiLabel };
enum class Optimizer { kSgd, kAdagrad, kAdam };
enum class Noise { kUnigram, kLogUniform };
enum class BatchLoss { kSum, kMean };
enum class InitialValues { kSmall, kTutorial };
enum class Prune { kNone, kCount, kPmi, kTfIdf };

// What to train on, and how. docs/commands.md gives each field's meaning and range.
// Empty fields take the defaults of the loss; see Recipe.
struct Options {
  std::vector<std::string> inputs;  // Files, archives, folders, pipes, or "-" for standard input.
  std::string encoding;             // Empty: UTF-8, or what a byte-order mark says.
  Tokenize tokenize = Tokenize::kSpaces;
  std::string read_vocab;  // Takes words and counts from this file, not from the inputs.
  std::string temp_dir;    // For scratch files. Empty: $TMPDIR if it is on disk, else /var/tmp.
  int64_t min_count = 5;
  int64_t max_vocab = 0;  // 0: no limit.
  int64_t phrases = 0;    // Passes that find and join them.
  PhraseScore phrase_score = PhraseScore::kWord2phrase;
  std::optional<double> phrase_threshold;
  std::string read_phrases;  // Joins those of this table, and finds none.

  bool cbow = false;
  int64_t size = 100;
  int64_t window = 5;
  int64_t num_skips = 0;  // 0: word2vec.c's random radius.
  std::optional<double> sample;
  // Any of these turns subwords on, unless `maxn` or `bucket` is 0.
  std::optional<int64_t> minn;
  std::optional<int64_t> maxn;
  std::optional<int64_t> bucket;

  Loss loss = Loss::kNegativeSampling;
  bool hs = false;
  std::optional<int64_t> negative;
  Noise noise = Noise::kUnigram;
  double ns_exponent = 0.75;

  std::optional<Optimizer> optimizer;
  std::optional<int64_t> iter;
  std::optional<double> alpha;
  std::optional<double> min_alpha;
  std::optional<int64_t> batch_size;
  BatchLoss batch_loss = BatchLoss::kSum;
  int64_t max_steps = 0;  // 0: no limit.
  InitialValues initial = InitialValues::kSmall;
  bool shuffle = false;
  bool freeze = false;   // Holds the vectors that a run takes over from an earlier one.
  std::string validate;  // A held-out text, whose loss is measured after each epoch.
  int64_t seed = 1;
  bool deterministic = false;
  int64_t threads = 0;  // 0: all the cores that the process may use.

  // For Loss::kMultiLabel only.
  std::string labels;
  bool bias = true;
  std::optional<double> l2;
  std::optional<Prune> prune;
  std::optional<double> prune_threshold;
  int64_t prune_top = 0;  // 0: no limit.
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
  int workers;         // As many, but in a deterministic run as many as were asked for.
  double l2;
  Prune prune;
  double prune_threshold;
  double phrase_threshold;
  std::optional<NgramRule> ngrams;
};

// As the command spells them.
const char* Name(Loss loss);
const char* Name(Optimizer optimizer);

// For messages, such as "a.txt and 2 more".
std::string DescribeInputs(const Options& options);

}  // namespace w2v
