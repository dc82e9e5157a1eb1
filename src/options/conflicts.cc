#include "options/conflicts.h"

#include <initializer_list>

#include "base/status.h"
#include "options/losses.h"

namespace w2v {
namespace {

struct Conflict {
  bool present;
  const char* reason;
};

absl::Status FirstOf(std::initializer_list<Conflict> conflicts) {
  for (const auto& [present, reason] : conflicts) {
    if (present) return absl::InvalidArgumentError(reason);
  }
  return absl::OkStatus();
}

bool LimitsLabels(const Options& options) {
  return options.prune_threshold || options.prune_top > 0;
}

absl::Status CheckWindows(const Options& options, const Recipe& recipe) {
  return FirstOf({
      {recipe.loss == Loss::kNegativeSampling && recipe.negative == 0,
       "-negative 0 leaves nothing to train; raise it, or add -hs 1"},
      {TraitsOf(recipe.loss).draws_noise && recipe.negative == 0,
       "this loss tells words from noise, so -negative must be at least 1"},
      {!TraitsOf(recipe.loss).draws_noise && recipe.negative > 0,
       "-loss hs draws no noise; for both losses at once, use -hs 1 with -negative"},
      {!options.labels.empty() || !options.bias || options.l2 || options.prune ||
           LimitsLabels(options),
       "-labels, -bias, -l2 and the -prune flags are for -loss multilabel"},
      {recipe.ngrams && recipe.ngrams->shortest > recipe.ngrams->longest,
       "-minn cannot be above -maxn"},
  });
}

absl::Status CheckLabelSets(const Options& options, const Recipe& recipe) {
  return FirstOf({
      {options.cbow,
       "-loss multilabel has one example for each word, so there is no window for -cbow 1 to "
       "average"},
      {recipe.sample > 0,
       "-loss multilabel counts a neighbour once however often it occurs; use -prune, not -sample"},
      {recipe.optimizer == Optimizer::kSgd,
       "-loss multilabel needs adam or adagrad: words' gradients differ too much in size for one "
       "rate"},
      {options.prune == Prune::kNone && LimitsLabels(options),
       "-prune-threshold and -prune-top need a -prune score: count, pmi or tfidf"},
      {(options.prune == Prune::kCount || options.prune == Prune::kTfIdf) && !LimitsLabels(options),
       "-prune count and -prune tfidf need -prune-threshold or -prune-top"},
      {!options.validate.empty(),
       "-loss multilabel takes its labels from the whole corpus, so no other text can -validate "
       "it"},
      {recipe.ngrams.has_value(),
       "-loss multilabel has no subwords; drop -minn, -maxn and -bucket"},
      {!options.labels.empty() && (options.phrases > 0 || !options.read_phrases.empty()),
       "-labels has a tag for each word, so it cannot go with phrases"},
  });
}

absl::Status CheckTables(const Options& options) {
  const bool plain = !options.separator.empty() || options.input_format == InputFormat::kText;
  const bool grouped = !options.group_by.empty();
  return FirstOf({
      {!options.separator.empty() &&
           options.input_format.value_or(InputFormat::kText) != InputFormat::kText,
       "-separator is for plain lines; a table's separator is found by itself"},
      {plain && (grouped || !options.column.empty()),
       "-column and -group-by are for tables, and -separator and -input-format text for plain "
       "lines"},
      {grouped && options.column.empty(), "-group-by needs -column, which holds the tokens"},
      {!grouped && !options.order_by.empty(), "-order-by needs -group-by"},
      {options.order_by.empty() && (!options.gap.empty() || options.day_first),
       "-gap and -day-first need -order-by"},
      {(grouped || !options.separator.empty()) && options.tokenize == Tokenize::kWords,
       "-group-by and -separator keep each token whole, so -tokenize words does not apply"},
      {(grouped || !options.separator.empty()) && !options.labels.empty(),
       "-labels has a tag for each word of a text, so it cannot go with -group-by or -separator"},
  });
}

absl::Status CheckGraph(const Options& options, const Recipe& recipe) {
  if (const Options usual; options.walks == 0) {
    return FirstOf(
        {{options.walk_length != usual.walk_length || options.p != usual.p ||
              options.q != usual.q || options.directed || !options.source.empty() ||
              !options.target.empty() || !options.weight.empty() || options.header.has_value(),
          "-walk-length, -p, -q, -directed, -source, -target, -weight and -header are for "
          "-graph"}});
  }
  return FirstOf({
      {!options.column.empty() || !options.group_by.empty() || !options.separator.empty(),
       "a graph's columns are -source, -target and -weight, and its separator is found by itself"},
      {options.tokenize == Tokenize::kWords || options.phrases > 0 || !options.read_phrases.empty(),
       "a graph's keys stay whole, so -tokenize words and phrases do not apply"},
      {!options.read_vocab.empty(),
       "a graph's counts come from its walks, so it has no -read-vocab"},
      {options.documents.has_value(), "a graph has no -documents"},
      {recipe.loss == Loss::kMultiLabel,
       "-loss multilabel needs all the walks at once; train on what w2v-fast walks writes"},
  });
}

absl::Status CheckDocuments(const Options& options, const Recipe& recipe) {
  const bool files = options.document_per == DocumentUnit::kFile;
  if (!options.documents) {
    return FirstOf({{options.train_words.has_value() || files || !options.id_column.empty(),
                     "-train-words, -document-per and -id-column are for -documents"}});
  }
  const bool dbow = options.documents == DocumentModel::kDbow;
  return FirstOf({
      {dbow && options.cbow, "dbow goes with skip-gram; -documents dm is CBOW's counterpart"},
      {!dbow && options.train_words == false, "dm always trains the words"},
      {!recipe.trains_words && recipe.ngrams, "dbow has subwords only with -train-words 1"},
      {files &&
           (!options.column.empty() || !options.id_column.empty() || !options.separator.empty() ||
            options.input_format.value_or(InputFormat::kText) != InputFormat::kText),
       "-document-per file reads each file as plain text, and its path is its key"},
      {!options.id_column.empty() && !options.group_by.empty(),
       "with -group-by each group is a document, and has its key already; drop -id-column"},
      {!options.id_column.empty() && !options.separator.empty(),
       "-id-column is for tables, and -separator for plain lines"},
      {!options.validate.empty(), "held-out documents have no vectors, so they cannot -validate"},
      {recipe.loss == Loss::kMultiLabel,
       "-loss multilabel has an example for each word, and none for -documents"},
  });
}

}  // namespace

absl::Status CheckConflicts(const Options& options, const Recipe& recipe) {
  W2V_RETURN_IF_ERROR(CheckGraph(options, recipe));
  W2V_RETURN_IF_ERROR(CheckDocuments(options, recipe));
  W2V_RETURN_IF_ERROR(CheckTables(options));
  const LossTraits& loss = TraitsOf(recipe.loss);
  W2V_RETURN_IF_ERROR(loss.examples == Examples::kWindows ? CheckWindows(options, recipe)
                                                          : CheckLabelSets(options, recipe));
  W2V_RETURN_IF_ERROR(FirstOf({
      {options.hs && recipe.loss != Loss::kNegativeSampling &&
           recipe.loss != Loss::kHierarchicalSoftmax,
       "-hs 1 adds to negative sampling only; drop it or -loss"},
      {!loss.draws_noise && options.noise != Noise::kUnigram,
       "-noise is for the losses that draw noise words, and this one draws none"},
      {options.margin != Options().margin && recipe.loss != Loss::kMargin,
       "-margin is for -loss margin"},
      {options.num_skips > 2 * options.window,
       "-num-skips cannot be above twice -window: the window holds no more words"},
      {options.phrase_score == PhraseScore::kNpmi && recipe.phrase_threshold >= 1,
       "NPMI is at most 1, so its threshold must be under that"},
      {recipe.first_rate == 0, "-alpha 0 would train nothing; raise it"},
  }));
  if (recipe.last_rate <= recipe.first_rate) return absl::OkStatus();
  return Invalid("-min-alpha {} is above -alpha {}; the rate can only fall",
                 Shortest(recipe.last_rate), Shortest(recipe.first_rate));
}

}  // namespace w2v
