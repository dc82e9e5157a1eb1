#pragma once

#include "options/table.h"
#include "options/tuning.h"

namespace w2v {

// A flag for each field of Tuning, with dashes for its underscores.
inline OptionTable TuningFlags(Tuning& tuning) {
  OptionTable table = {
      {"most-rate-in-one-step", &tuning.most_rate_in_one_step, ""},
      {"most-pair-weight", &tuning.most_pair_weight, ""},
      {"most-pair-weight-in-tree", &tuning.most_pair_weight_in_tree, ""},
      {"most-weight-on-noise-row", &tuning.most_weight_on_noise_row, ""},
      {"most-tile-rows", &tuning.most_tile_rows, ""},
      {"most-tree-targets", &tuning.most_tree_targets, ""},
      {"most-batch-step", &tuning.most_batch_step, ""},
      {"most-noise-weight", &tuning.most_noise_weight, ""},
      {"most-noise-step", &tuning.most_noise_step, ""},
      {"noise-life", &tuning.noise_life, ""},
      {"most-noise-weight-with-subwords", &tuning.most_noise_weight_with_subwords, ""},
      {"noise-life-with-subwords", &tuning.noise_life_with_subwords, ""},
      {"fewest-noise-words", &tuning.fewest_noise_words, ""},
      {"fewest-noise-words-per-negative", &tuning.fewest_noise_words_per_negative, ""},
      {"fewest-tile-rows", &tuning.fewest_tile_rows, ""},
      {"most-cbow-epochs-with-shared-noise", &tuning.most_cbow_epochs_with_shared_noise, ""},
      {"count-of-rare-words", &tuning.count_of_rare_words, ""},
      {"count-of-rare-words-in-cbow", &tuning.count_of_rare_words_in_cbow, ""},
      {"most-rate-of-rare-words", &tuning.most_rate_of_rare_words, ""},
      {"kept-means", &tuning.kept_means, ""},
      {"most-uses-of-mean", &tuning.most_uses_of_mean, ""},
      {"noise-life-with-documents", &tuning.noise_life_with_documents, ""},
      {"words-in-document-tile", &tuning.words_in_document_tile, ""},
      {"words-in-inference-tile", &tuning.words_in_inference_tile, ""},
      {"fully-damped-load", &tuning.fully_damped_load, ""},
      {"most-whole-changes", &tuning.most_whole_changes, ""},
      {"most-uses-per-merge", &tuning.most_uses_per_merge, ""},
      {"fewest-uses-per-merge", &tuning.fewest_uses_per_merge, ""},
      {"fewest-merges", &tuning.fewest_merges, ""},
      {"fewest-merges-per-epoch", &tuning.fewest_merges_per_epoch, ""},
      {"crowded-input-workers", &tuning.crowded_input_workers, ""},
      {"batched-heat-factor", &tuning.batched_heat_factor, ""},
      {"most-lockstep-chunk", &tuning.most_lockstep_chunk, ""},
      {"fewest-lockstep-rounds", &tuning.fewest_lockstep_rounds, ""},
      {"rounds-per-process", &tuning.rounds_per_process, ""},
      {"rows-in-every-round", &tuning.rows_in_every_round, ""},
      {"fewest-exchanges", &tuning.fewest_exchanges, ""},
      {"label-rate-share", &tuning.label_rate_share, ""},
      {"label-batches", &tuning.label_batches, ""},
  };
  static_assert(sizeof(Tuning) == 39 * sizeof(double), "each field needs a flag");
  for (Option& option : table) {
    option.help = "see src/options/tuning.h";
    option.min = 1e-9;
  }
  return table;
}

}  // namespace w2v
