"""Prints the pairs per second of the word2vec tutorial's graph in TensorFlow.

usage: python perf/tensorflow_nce.py     (needs tensorflow-cpu)

The batches are made in advance, so only the graph is timed.
"""

import time

import numpy as np
import tensorflow.compat.v1 as tf

WORDS, SIZE, BATCH, NOISE_WORDS, STEPS = 50000, 128, 128, 64, 20000


def main() -> None:
    tf.disable_eager_execution()
    centres = tf.placeholder(tf.int32, [BATCH])
    labels = tf.placeholder(tf.int32, [BATCH, 1])
    inputs = tf.Variable(tf.random_uniform([WORDS, SIZE], -1.0, 1.0))
    weights = tf.Variable(tf.truncated_normal([WORDS, SIZE], stddev=SIZE**-0.5))
    biases = tf.Variable(tf.zeros([WORDS]))
    hidden = tf.nn.embedding_lookup(inputs, centres)
    loss = tf.reduce_mean(tf.nn.nce_loss(weights, biases, labels, hidden, NOISE_WORDS, WORDS))
    step = tf.train.AdagradOptimizer(1.0).minimize(loss)

    zipf_ids = (WORDS ** np.random.default_rng(1).random((STEPS, 2, BATCH))).astype(np.int32) - 1
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        train = session.make_callable(step, [centres, labels])
        train(zipf_ids[0, 0], zipf_ids[0, 1, :, None])
        start = time.perf_counter()
        for batch in zipf_ids:
            train(batch[0], batch[1, :, None])
        print(f"{STEPS * BATCH / (time.perf_counter() - start):,.0f} pairs/s")


if __name__ == "__main__":
    main()
