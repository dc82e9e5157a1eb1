#pragma once

#include <cstdint>

namespace w2v {

// The constants of training that were fitted by experiment, apart from the losses' defaults. Users
// cannot set them, and checkpoints do not keep them. perf/sweep tries other values.
struct Tuning {
  // All pairs of a tile step from the same rows. In word2vec.c each pair sees the result of the
  // last, which keeps it from overshooting. These limits do that job here.

  // Above this multiple of the loss's usual rate, a group is trained in several smaller steps.
  double most_rate_in_one_step = 2;
  // The total weight that a group may give to one pair of words, when words repeat.
  double most_pair_weight = 8;
  // The same with Huffman softmax, where each node on a word's path pulls on the input.
  double most_pair_weight_in_tree = 3;
  // The total weight that a tile may give to one noise word. Padding would get far more.
  double most_weight_on_noise_row = 20;
  // The output rows in a tile of negative sampling, and the targets in one of Huffman softmax.
  // They limit the weight that an input takes in one step.
  int64_t most_tile_rows = 24;
  int64_t most_tree_targets = 16;
  // With batches and SGD: a row's total weight in the batch, times the rate.
  double most_batch_step = 2;

  // The four inputs of a tile share their noise words. Fewer, heavier and longer-lived noise words
  // are faster, but past these values the vectors get worse.

  // The weight of one noise word for one input. In word2vec.c it is 1.
  double most_noise_weight = 3;
  // The same weight times the rate. Higher values lose analogies.
  double most_noise_step = 0.075;
  // The groups in a row that one noise word serves.
  int64_t noise_life = 10;
  // Neighbouring words share n-grams, whose rows would get the same errors many times over.
  double most_noise_weight_with_subwords = 1.4;
  int64_t noise_life_with_subwords = 1;
  // Inputs with little weight still need this many noise words, in all and for each of -negative.
  int64_t fewest_noise_words = 8;
  double fewest_noise_words_per_negative = 2;
  // A tile with few targets, as CBOW's is, has time for more noise words.
  int64_t fewest_tile_rows = 16;
  // In longer runs CBOW overfits with shared noise words, so each input gets its own.
  int64_t most_cbow_epochs_with_shared_noise = 20;

  // A rare word's input row gets too few steps to settle, so with plain SGD they are longer: by
  // the fourth root of this count over its own, and at most so many times the usual rate.
  // Higher counts gain on analogies, and lose on strict similarity.
  double count_of_rare_words = 300;
  double count_of_rare_words_in_cbow = 3000;
  double most_rate_of_rare_words = 4;

  // A worker keeps the means of this many words' n-grams, and holds back their steps for so many
  // uses. Most tokens then touch two rows, and not twenty.
  int64_t kept_means = 1024;
  int64_t most_uses_of_mean = 16;

  // A document would meet the same noise words again and again, so they serve one tile.
  int64_t noise_life_with_documents = 1;
  // The words that each document predicts in one tile, in training and in inference.
  int64_t words_in_document_tile = 4;
  int64_t words_in_inference_tile = 2;

  // Workers train copies of rows, and merge their changes; see RuleFor.

  // Changes are fully damped once they hold this many uses of the row, at the usual rate. A few
  // small steps cannot overshoot, however alike they are.
  double fully_damped_load = 32;
  // A worker cannot damp its change against those it has not seen. With more workers than this,
  // their sum would overshoot, so each change counts for less.
  double most_whole_changes = 16;

  // Hogwild workers copy only the hottest rows. Merging smooths away the jitter that gradient
  // descent leaves in a row, and without that jitter the vectors are worse. So the more workers
  // there are, the longer each trains a copy on its own, and rows too rare for that stay shared.

  // How often a worker uses a row between merges. The fewest rises to the number of workers.
  double most_uses_per_merge = 256;
  double fewest_uses_per_merge = 16;
  // A row that is merged less often would learn too little from the other workers. In a long run,
  // each worker would also overfit its own copy.
  double fewest_merges = 64;
  double fewest_merges_per_epoch = 12.8;
  // With more than two workers, copies of input rows make the vectors worse. Such a row gets them
  // only if, on average, this many workers would be using it at once.
  double crowded_input_workers = 4;
  // A batch writes a row only once, so sharing it costs less time, and copying it costs Adagrad
  // more quality. With more than two workers, a row must be this much hotter to be copied.
  double batched_heat_factor = 8;

  // In lockstep a worker's copies must fit in its core's cache, and the run must have enough
  // rounds to learn in.
  int64_t most_lockstep_chunk = 1024;
  int64_t fewest_lockstep_rounds = 4096;

  // Several processes need more rounds the more they are. The first rows of a table are exchanged
  // in every round, and even the last so many times in a run.
  int64_t rounds_per_process = 128;
  int64_t rows_in_every_round = 256;
  int64_t fewest_exchanges = 16;

  // With the multi-label loss, a label moves once in each batch, and a word only once in an epoch.
  // So labels take only this share of the rate.
  double label_rate_share = 0.1;
  // Each batch moves every label, so only a fixed number of batches keeps an epoch's time linear.
  int64_t label_batches = 16;
};

}  // namespace w2v
