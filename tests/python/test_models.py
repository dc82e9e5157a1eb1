"""Saving a whole model, and going on with new text."""

import pickle
from collections import Counter
from itertools import chain

import numpy as np
from support import SENTENCES, SMALL, InFolder

import w2v_fast

MORE = {"threads": 1, "debug": 0}


class Models(InFolder):
    def copies(self, vectors):
        yield pickle.loads(pickle.dumps(vectors))
        for name in ("word2vec.model", "m.ckpt", "M.MODEL", "m.model.gz"):
            vectors.save(self.folder / name)
            yield w2v_fast.load(self.folder / name)

    def test_a_saved_model_trains_on_as_the_original_does(self):
        for options in ({"cbow": 1}, {"loss": "hs"}, {"loss": "nce"}, {"bucket": 100}):
            output = self.folder / "output.model"
            old = w2v_fast.train(SENTENCES, output=output, iter=1, **SMALL | options)
            expected = old.train(SENTENCES[:50], **MORE)
            for copy in (*self.copies(old), w2v_fast.load(output)):
                more = copy.train(SENTENCES[:50], **MORE)
                np.testing.assert_array_equal(more.vectors, expected.vectors, str(options))

    def test_a_named_format_wins_over_the_extension(self):
        path = self.folder / "word2vec.model"
        w2v_fast.train(SENTENCES, **SMALL).save(path, format="text")
        self.assertTrue(path.read_text().startswith("50 12\n"))

    def test_counts_add_up(self):
        ids = [[int(word[3] + word[1]) for word in line] for line in SENTENCES]
        for corpus, new in (SENTENCES, [["t0_0", "new"]] * 7), (ids, [[0, 200]] * 7):
            more = w2v_fast.train(corpus, **SMALL).train(new, **MORE)
            counts = Counter(dict(zip(more, more.counts.tolist(), strict=True)))
            self.assertEqual(counts, Counter(chain(*corpus, *new)))

    def test_new_text_is_cut_and_joined_as_the_old_was(self):
        text = self.write("old", [*SENTENCES, *[["Isaac", "Newton."]] * 20])
        old = w2v_fast.train(text, tokenize="words", phrases=1, **SMALL)
        new = self.write("new", [["ISAAC", "NEWTON,", "again"]] * 15)
        for copy in (old, *self.copies(old)):
            for corpus in (new, [["isaac", "newton", "again"]] * 15):
                more = copy.train(corpus, **MORE)
                self.assertEqual(more.counts[more.key_to_index["isaac_newton"]], 35)

    def test_words_that_the_new_text_lacks_barely_move(self):
        for loss in ("ns", "nce", "hs", "multilabel"):
            old = w2v_fast.train(SENTENCES, loss=loss, size=12, **MORE)
            more = old.train(SENTENCES[:200:5], **MORE)
            absent = [word for word in old if not word.startswith("t0")]
            np.testing.assert_allclose(more[absent], old[absent], atol=0.01, err_msg=loss)
            self.assertFalse(np.array_equal(more["t0_0"], old["t0_0"]))
