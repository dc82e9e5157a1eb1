#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/status/status.h>

namespace w2v {

// What to train on, and how. docs/commands.md gives each field's range.
struct Options {
  std::string input;       // A text file, a pipe, or "-" for standard input.
  std::string read_vocab;  // Takes words and counts from this file, not from the input.
  std::string temp_dir;    // Holds the encoded corpus. Empty: $TMPDIR, else /var/tmp.
  int64_t min_count = 5;
  int64_t max_vocab = 0;  // 0: no limit.

  bool cbow = false;
  int64_t size = 100;
  int64_t window = 5;
  double sample = 1e-3;
  int64_t negative = 5;
  double ns_exponent = 0.75;

  int64_t iter = 5;
  std::optional<double> alpha;      // See FirstRate.
  std::optional<double> min_alpha;  // See LastRate.
  int64_t seed = 1;
  int64_t threads = 0;  // See ThreadCount.

  // `alpha`, else 0.025 for skip-gram and 0.05 for CBOW.
  double FirstRate() const;
  // `min_alpha`, else a ten-thousandth of the first rate.
  double LastRate() const;
  // `threads`, but no more than the cores that the process may use; for 0, all of those.
  int ThreadCount() const;
};

// Names the first option that is out of range or contradicts another.
absl::Status Validate(const Options& options);

}  // namespace w2v
