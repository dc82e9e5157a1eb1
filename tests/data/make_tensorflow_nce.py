"""Prints tensorflow_nce.txt: what TensorFlow makes of a few fixed NCE batches.

usage: python make_tensorflow_nce.py > tensorflow_nce.txt     (needs tensorflow-cpu)

Each line is a name and numbers. A batch is the skip-gram pairs of a sentence at window 1.
"""

import numpy as np
import tensorflow as tf

WORDS, SIZE, NOISE_WORDS, LENGTH, STEPS = 12, 5, 3, 9, 6


def show(name, values):
    print(name, *(f"{value:.8g}" for value in np.ravel(values)))


def draws_taken(sampled):
    """The sampler does not say, but its expected counts depend on it."""
    word = int(sampled.sampled_candidates[0])
    expected = float(sampled.sampled_expected_count[0])
    chance = np.log((word + 2) / (word + 1)) / np.log(WORDS + 1)
    if np.isclose(expected, NOISE_WORDS * chance):
        return NOISE_WORDS
    return round(np.log1p(-expected) / np.log1p(-chance))


random = np.random.default_rng(1)
tf.random.set_seed(1)
variables = {
    name: tf.Variable(random.uniform(-1, 1, shape).astype(np.float32))
    for name, shape in {"inputs": (WORDS, SIZE), "weights": (WORDS, SIZE), "biases": WORDS}.items()
}
inputs, weights, biases = variables.values()
optimizer = tf.compat.v1.train.AdagradOptimizer(1.0)
for name, variable in variables.items():
    show(name, variable)

for _ in range(STEPS):
    sentence = random.integers(WORDS, size=LENGTH)
    centres = np.concatenate([sentence[:-1], sentence[1:]])
    labels = np.concatenate([sentence[1:], sentence[:-1]])[:, None]
    sampled = tf.random.log_uniform_candidate_sampler(labels, 1, NOISE_WORDS, True, WORDS)
    with tf.GradientTape() as tape:
        hidden = tf.nn.embedding_lookup(inputs, centres)
        loss = tf.reduce_mean(
            tf.nn.nce_loss(weights, biases, labels, hidden, NOISE_WORDS, WORDS, 1, sampled)
        )
    gradients = tape.gradient(loss, list(variables.values()))
    optimizer.apply_gradients(zip(gradients, variables.values(), strict=True))

    show("sentence", sentence)
    show("noise", sampled.sampled_candidates)
    show("draws", draws_taken(sampled))
    show("loss", loss)
    for name, gradient in zip(variables, gradients, strict=True):
        show(f"gradient_of_{name}", tf.convert_to_tensor(gradient))
    for name, variable in variables.items():
        show(name, variable)
