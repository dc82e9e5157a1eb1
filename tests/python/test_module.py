import contextlib
import inspect
import io
import multiprocessing
import os
import pickle
import warnings
from pathlib import Path

import numpy as np
from support import SENTENCES, SMALL, InFolder, w2v

import w2v_fast


def work_in_child(vectors):
    trained = w2v_fast.train(SENTENCES, **SMALL | {"threads": 0})
    return vectors.most_similar("t0_0"), len(trained), len(list(os.scandir("/proc/self/task")))


class Training(InFolder):
    def test_every_kind_of_corpus_gives_the_commands_vectors(self):
        whole = self.write("whole", SENTENCES)
        flags = [f"-{name}={value}" for name, value in SMALL.items()]
        w2v("-input", whole, "-output", self.folder / "v", *flags)
        expected = w2v_fast.load(self.folder / "v")
        for corpus in (
            whole,
            str(whole),
            bytes(whole),
            [self.write("a", SENTENCES[:9]), self.write("b", SENTENCES[9:])],
            SENTENCES,
            (iter(sentence) for sentence in [[], *SENTENCES]),
            np.array(SENTENCES),
        ):
            trained = w2v_fast.train(corpus, **SMALL)
            self.assertEqual(trained.index_to_key, expected.index_to_key)
            np.testing.assert_array_equal(trained.vectors, expected.vectors)
        self.assertEqual(trained.counts.sum(), 20000)

    def test_ids_get_their_own_rows(self):
        ids = np.array([[int(word[3] + word[1]) for word in line] for line in SENTENCES])
        trained = w2v_fast.train(ids, id_count=100, **SMALL)
        self.assertEqual(trained.index_to_key, list(range(100)))
        self.assertEqual({key % 10 for key, _ in trained.most_similar(23, topn=9)}, {3})
        more = pickle.loads(pickle.dumps(trained)).train(
            [[3, 120]] * 50, id_count=100, freeze=True, debug=0
        )
        self.assertEqual(len(more), 121)
        np.testing.assert_array_equal(more[range(100)], trained.vectors)

    def test_goes_on_with_new_text_from_memory_or_a_file(self):
        old = w2v_fast.train(SENTENCES, **SMALL)
        before = old.vectors.copy()
        text = [[word.replace("t1_1", "New York") for word in line] for line in SENTENCES]
        new = old.train(text, threads=1, debug=0)
        self.assertEqual(new.index_to_key, [*old.index_to_key, "New York"])
        self.assertTrue(new.most_similar("New York")[0][0].startswith("t1"))
        np.testing.assert_array_equal(old.vectors, before)
        old.save_model(self.folder / "model")
        for copy in (w2v_fast.load(self.folder / "model"), pickle.loads(pickle.dumps(old))):
            np.testing.assert_array_equal(copy.train(text, threads=1, debug=0).vectors, new.vectors)

    def test_reports_epochs_and_progress(self):
        epochs, stderr = [], io.StringIO()
        stderr.isatty = lambda: True
        held_out = self.write("held-out", SENTENCES[:50])
        with contextlib.redirect_stderr(stderr):
            w2v_fast.train(SENTENCES, on_epoch=epochs.append, validate=held_out, sample=0)
        self.assertEqual([progress.epoch for progress in epochs], [1, 2, 3, 4, 5])
        self.assertLess(epochs[-1].validation_loss, epochs[0].validation_loss)
        self.assertRegex(stderr.getvalue(), r"\r.*100%  epoch 5/5")

    def test_on_epoch_sees_the_vectors_and_can_end_the_run(self):
        seen = []

        def watch(progress):
            seen.append((progress, progress.vectors))
            if progress.epoch == 3:
                progress.stop()

        path = self.folder / "m.model"
        trained = w2v_fast.train(
            SENTENCES, on_epoch=watch, iter=50, output=path, **SMALL | {"threads": 0}
        )
        self.assertEqual(len(seen), 3)
        self.assertFalse(np.array_equal(seen[1][1].vectors, seen[2][1].vectors))
        for model in trained, w2v_fast.load(path):
            np.testing.assert_array_equal(model.vectors, seen[2][1].vectors)
            self.assertEqual(model.losses, [progress.loss for progress, _ in seen])
            shown = {name: model.options[name] for name in ("iter", "alpha", "cbow", "loss")}
            self.assertEqual(shown, {"iter": 50, "alpha": 0.025, "cbow": False, "loss": "ns"})

    def test_a_callback_does_not_change_the_vectors(self):
        watched = w2v_fast.train(SENTENCES, on_epoch=id, **SMALL)
        np.testing.assert_array_equal(watched.vectors, w2v_fast.train(SENTENCES, **SMALL).vectors)

    def test_many_paths_give_the_vectors_of_their_folder(self):
        (self.folder / "many").mkdir()
        paths = [self.write(f"many/{n:05}", [SENTENCES[n % 2000]]) for n in range(20000)]
        listed, whole = (w2v_fast.train(c, iter=1, **SMALL) for c in (paths, self.folder / "many"))
        self.assertEqual(listed.counts.sum(), 200000)
        np.testing.assert_array_equal(listed.vectors, whole.vectors)

    def test_the_defaults_do_not_starve_a_small_vocabulary(self):
        ids = [[int(word[3] + word[1]) for word in line] for line in SENTENCES[:500]]
        for corpus, topic in (SENTENCES[:500], lambda word: word[1]), (ids, lambda key: key % 10):
            with warnings.catch_warnings(action="error"):
                trained = w2v_fast.train(corpus, threads=1, debug=0)
            for key in corpus[0] + corpus[1]:
                nearest = trained.most_similar(key, topn=9)
                self.assertEqual({topic(other) for other, _ in nearest}, {topic(key)})
                self.assertLess(trained.similarity(key, corpus[2][0]), 0.9)

    def test_children_query_and_train_with_threads_of_their_own(self):
        vectors = w2v_fast.train(SENTENCES, **SMALL | {"threads": 0})
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                results = pool.map_async(work_in_child, [vectors] * 2).get(timeout=120)
            for nearest, words, threads in results:
                self.assertEqual((nearest, words), (vectors.most_similar("t0_0"), 50))
                self.assertGreaterEqual(threads, min(2, len(os.sched_getaffinity(0))))


class Queries(InFolder):
    def setUp(self):
        super().setUp()
        self.ours = w2v_fast.train(SENTENCES, **SMALL | {"iter": 1})
        self.gensim = self.ours.to_gensim()

    def test_methods_answer_as_gensims_do(self):
        a, b, c = "t0_1", "t1_2", "t2_3"
        vector = 2 * self.ours[a]
        for call in (
            lambda kv: kv.most_similar(a),
            lambda kv: kv.most_similar([a, (b, 0.5), vector], [c], topn=3, restrict_vocab=30),
            lambda kv: kv.most_similar(negative=7),
            lambda kv: kv.most_similar(a, None, 5, 10, 40),
            lambda kv: kv.most_similar(a, clip_start=45, restrict_vocab=20),
            lambda kv: kv.similar_by_word(a, restrict_vocab=None),
            lambda kv: kv.most_similar_cosmul([a, b], [c]),
            lambda kv: kv.most_similar_cosmul([a, b, a, b], [c, c]),
            lambda kv: kv.similar_by_vector(vector, topn=4),
        ):
            ours, theirs = dict(call(self.ours)), dict(call(self.gensim))
            self.assertEqual(list(ours), list(theirs))
            np.testing.assert_allclose(list(ours.values()), list(theirs.values()), atol=1e-5)
        for call in (
            lambda kv: kv[[a, b]],
            lambda kv: kv.get_vector(a, norm=True),
            lambda kv: kv.most_similar(a, topn=None),
            lambda kv: kv.most_similar(a, topn=None, clip_start=3, clip_end=9),
            lambda kv: kv.most_similar_cosmul([a, b], [c], topn=None),
            lambda kv: kv.similar_by_word(a, topn=None),
            lambda kv: kv.similar_by_vector(vector, topn=None, restrict_vocab=7),
            lambda kv: kv.get_mean_vector([a, b]),
            lambda kv: kv.get_mean_vector([a, "?", vector], [1, 2, -3], False, True),
            lambda kv: kv.similarity(a, b),
        ):
            ours, theirs = call(self.ours), call(self.gensim)
            np.testing.assert_allclose(ours, theirs, atol=1e-5)
            self.assertEqual((type(ours), ours.dtype), (type(theirs), theirs.dtype))
        for kv in (self.ours, self.gensim):
            self.assertEqual(kv.doesnt_match([a, "?", b, "t0_2", "t0_3"]), b)
            self.assertEqual((a in kv, "?" in kv, 49 in kv, 50 in kv), (True, False, True, False))
            self.assertRaises(KeyError, kv.most_similar, "?")
            self.assertRaises(KeyError, kv.__getitem__, "?")

    def test_evaluations_equal_gensims(self):
        words = self.ours.index_to_key
        pairs = self.folder / "pairs"
        pairs.write_text("".join(f"{w}\tt1_1\t{n % 7}\n" for n, w in enumerate([*words, "?"])))
        odd = self.folder / "odd"
        odd.write_text(pairs.read_text().replace("\t", "|").replace("?", "é"), "latin1")
        both = self.ours, self.gensim
        for arguments in [
            (str(pairs),),
            (str(odd), "|", "latin1", None),
            (str(pairs), "\t", "utf8", 49, False, True),
        ]:
            ours, theirs = (kv.evaluate_word_pairs(*arguments) for kv in both)
            np.testing.assert_allclose(np.hstack(ours), np.hstack(theirs), atol=1e-4)
            self.assertAlmostEqual(ours[1].correlation, theirs[1].correlation, places=4)

        questions = [[words[0], words[1], c, d] for c in words[2:9] for d in [*words, "?"]]
        analogies = str(self.write("analogies", [[":", "all"], *questions]))
        for options in (
            {},
            {"dummy4unknown": True, "restrict_vocab": None},
            {"case_insensitive": False},
        ):
            ours, theirs = (kv.evaluate_word_analogies(analogies, **options) for kv in both)
            self.assertTrue(ours == theirs, options)
            self.assertEqual([len(s["correct"]) for s in ours[1]], [7, 7])

    def test_the_methods_take_all_of_gensims_arguments(self):
        for name in dir(self.ours):
            if (
                inspect.ismethod(getattr(self.gensim, name, None))
                and name[0] != "_"
                and name != "save"
            ):
                ours, theirs = (
                    [
                        (p.name, p.default)
                        for p in inspect.signature(getattr(kv, name)).parameters.values()
                    ]
                    for kv in (self.ours, self.gensim)
                )
                self.assertEqual(ours, theirs)

    def test_vectors_come_from_a_matrix_or_from_gensim(self):
        own = w2v_fast.Vectors([70, -3, 5], [[1, 0], [0, 1], [1, 0.1]])
        self.assertEqual([key for key, _ in own.most_similar(70)], [5, -3])
        copy = w2v_fast.Vectors.from_gensim(self.gensim)
        self.assertEqual(copy.most_similar("t0_0"), self.ours.most_similar("t0_0"))
        np.testing.assert_array_equal(copy.counts, self.ours.counts)
        for keys, matrix, error in [
            (["a", 1], [[1], [2]], TypeError),
            (["a", "a"], [[1], [2]], ValueError),
            (["a", "b"], [[1]], ValueError),
            (["a"], [[np.nan]], ValueError),
        ]:
            self.assertRaises(error, w2v_fast.Vectors, keys, matrix)

    def test_a_pickle_of_a28bfb7_loads(self):
        def pickled(*state):
            """Vectors(space, False), where the space gets this state."""
            start = b"\x80\x03cw2v_fast._vectors\nVectors\ncw2v_fast._core\nSpace\n)\x81"
            return start + pickle.dumps(state, 3)[2:-1] + b"b\x89\x86R."

        model = (Path(__file__).parents[1] / "data/version1.ckpt").read_bytes()
        self.assertEqual(pickle.loads(pickled(model, [], 0, 0)).most_similar("a")[0][0], "b")
        plain = pickle.loads(pickled(np.float32([1, 2, 3, 4]).tobytes(), ["x", "y"], 0, 0))
        self.assertEqual(plain["y"].tolist(), [3, 4])

    def test_files_can_be_limited_mapped_and_pickled(self):
        path = self.folder / "v.safetensors"
        self.ours.save(path)
        mapped = w2v_fast.load(path, limit=20, mmap="r")
        self.assertIn(str(path), Path("/proc/self/maps").read_text())
        first = mapped.index_to_key[0]
        for copy in (mapped, pickle.loads(pickle.dumps(mapped))):
            np.testing.assert_array_equal(copy.vectors, self.ours.vectors[:20])
            self.assertEqual(
                copy.most_similar(first), self.ours.most_similar(first, restrict_vocab=20)
            )
