"""Integers as keys, and keys that are never trained."""

import pickle
import warnings

import numpy as np
from support import SENTENCES, SMALL, InFolder

import w2v_fast

IDS = [[2000001 + int(word[3] + word[1]) for word in line] for line in SENTENCES]


class Keys(InFolder):
    def test_only_integers_that_occur_get_rows(self):
        trained = w2v_fast.train([*IDS, *[[-7, 10**30, np.uint64(2**63)]] * 5, [1, 2]], **SMALL)
        self.assertEqual(set(trained), {*np.ravel(IDS).tolist(), -7, 10**30, 2**63})
        self.assertEqual({key % 10 for key, _ in trained.most_similar(2000024, topn=9)}, {4})
        np.testing.assert_array_equal(trained[-7], trained.vectors[trained.key_to_index[-7]])
        self.assertNotIn(5, trained)
        for lookup in trained.__getitem__, trained.get_vector, trained.most_similar:
            self.assertRaises(KeyError, lookup, 5)

    def test_negative_ids_in_an_array_are_padding(self):
        padded = np.pad(IDS, ((0, 0), (2, 3)), constant_values=-1)
        np.testing.assert_array_equal(
            w2v_fast.train(padded, **SMALL).vectors, w2v_fast.train(IDS, **SMALL).vectors
        )

    def test_a_key_keeps_its_type_where_a_format_can_hold_it(self):
        trained = w2v_fast.train(IDS, **SMALL)
        for name, kind in ("v.model", int), ("v.safetensors", int), ("v.npy", str), ("v.bin", str):
            trained.save(self.folder / name)
            loaded = w2v_fast.load(self.folder / name)
            for copy in loaded, pickle.loads(pickle.dumps(loaded)):
                self.assertEqual(copy.index_to_key, list(map(kind, trained)))
                np.testing.assert_array_equal(copy[2000024], trained[2000024])
                self.assertNotIn(5, copy)
            self.assertEqual(loaded.train([[7, 8]] * 5, debug=0).index_to_key[-2:], [7, 8])

    def test_a_run_on_ids_resumes(self):
        def stop(_):
            raise InterruptedError

        small = (np.array(IDS) - 2000001) % 50
        for number, options in enumerate([{}, {"id_count": 50}]):
            run = SMALL | {"iter": 300} | options
            path = self.folder / f"{number}.ckpt"
            with warnings.catch_warnings(action="ignore"):
                self.assertRaises(
                    InterruptedError, w2v_fast.train, small, checkpoint=path, on_epoch=stop, **run
                )
                resumed, whole = w2v_fast.train(small, resume=path), w2v_fast.train(small, **run)
            self.assertEqual(resumed.index_to_key, whole.index_to_key)
            np.testing.assert_array_equal(resumed.vectors, whole.vectors)

    def test_untrained_keys_are_counted_and_are_no_neighbours(self):
        ids = [*(np.array(IDS) - 2000001).tolist(), [99]]
        with self.assertWarnsRegex(RuntimeWarning, "^4,950 of the keys"):
            trained = w2v_fast.train(ids, id_count=5000, **SMALL)
        others = set(np.ravel(ids[:-1]).tolist()) - {23}
        self.assertEqual({key for key, _ in trained.most_similar(23, topn=5000)}, others)
        self.assertEqual({key for key, _ in trained.most_similar_cosmul(23, topn=5000)}, others)
        # Later searches go another way, by a rough copy of the vectors.
        for _ in range(50):
            self.assertIn(trained.most_similar(negative=23, topn=1)[0][0], others)
        self.assertEqual(trained.most_similar(99), [])
        self.assertEqual(trained.most_similar(23, topn=None)[99], 0)
