#include "w2v/options.h"

#include "base/cores.h"
#include "base/status.h"
#include "options/table.h"

namespace w2v {

Option ThreadsOption(int64_t& threads) {
  return {"threads", &threads, "threads, up to one for each core this process may use; 0 takes all",
          0, 65536};
}

OptionTable TrainingOptions(Options& options) {
  return {
      {.name = "train",
       .value = &options.input,
       .help = "UTF-8 text, split into words at white space; - is standard input",
       .alias = "input"},
      {"cbow", &options.cbow, "1 trains CBOW, 0 skip-gram"},
      {"size", &options.size, "numbers in each vector", 1, 65536},
      {"window", &options.window, "how far away a context word can be", 1, 10000},
      {"sample", &options.sample, "thin out words more frequent than this share; 0 keeps all", 0,
       1},
      {"negative", &options.negative, "noise words for each predicted word", 1, 10000},
      {"ns-exponent", &options.ns_exponent, "draw noise by count to this power", -10, 10},
      {"iter", &options.iter, "epochs", 1, 1e6},
      {"alpha", &options.alpha, "first learning rate; by default 0.025, or 0.05 for CBOW", 0, 1000},
      {"min-alpha", &options.min_alpha, "last learning rate; by default alpha / 10000", 0, 1000},
      {"min-count", &options.min_count, "drop words that occur less often than this"},
      {"max-vocab", &options.max_vocab, "keep this many of the most frequent words; 0 keeps all"},
      {"read-vocab", &options.read_vocab, "take the words and their counts from this file"},
      {"seed", &options.seed, "with one thread, the same seed gives the same vectors"},
      ThreadsOption(options.threads),
      {"temp-dir", &options.temp_dir, "folder for scratch data; by default $TMPDIR, else /var/tmp"},
  };
}

double Options::FirstRate() const { return alpha.value_or(cbow ? 0.05 : 0.025); }

double Options::LastRate() const { return min_alpha.value_or(FirstRate() * 1e-4); }

int Options::ThreadCount() const { return UsableThreads(threads); }

absl::Status Validate(const Options& options) {
  Options copy = options;
  for (const Option& option : TrainingOptions(copy)) W2V_RETURN_IF_ERROR(option.CheckRange());
  if (options.FirstRate() == 0) return Invalid("-alpha 0 would train nothing; raise it");
  if (options.LastRate() > options.FirstRate()) {
    return Invalid("-min-alpha {} is above -alpha {}; the rate can only fall", options.LastRate(),
                   options.FirstRate());
  }
  return absl::OkStatus();
}

}  // namespace w2v
