"""Ctrl-C, and going on after it."""

import contextlib
import io
import os
import re
import signal
import threading

import numpy as np
from support import SENTENCES, SMALL, InFolder, every_moment

import w2v_fast


class Stop(Exception):
    pass


class LongCalls(InFolder):
    def assert_stops(self, call):
        """Python runs a handler once for all the signals that came during a call that ignores
        them. This one raises on its third run, so only a call that keeps looking gets that far."""
        runs = iter(range(2))

        def handler():
            if next(runs, None) is None:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise Stop

        with self.assertRaises(Stop), every_moment(handler):
            call()

    def random_vectors(self, words, size):
        np.save(self.folder / "v.npy", np.random.default_rng(1).random((words, size), np.float32))
        self.write("v.words.txt", ([f"w{row}"] for row in range(words)))
        return w2v_fast.load(self.folder / "v.npy", threads=1)

    def test_queries(self):
        vectors = self.random_vectors(200000, 100)
        questions = np.random.default_rng(1).integers(0, 1000, (100000, 4))
        path = self.write("set", [[":", "all"], *([f"w{n}" for n in row] for row in questions)])
        nearest = vectors.most_similar("w1")
        self.assert_stops(lambda: vectors.cluster(2000))
        self.assert_stops(lambda: vectors.evaluate_word_analogies(path))
        self.assertEqual(vectors.most_similar("w1"), nearest)

    def test_a_save_leaves_the_old_file(self):
        vectors = self.random_vectors(200000, 100)
        for name in ("old.vec.bz2", "old.model.xz"):
            path = self.write(name, [["old"]])
            before = sorted(self.folder.iterdir())
            self.assert_stops(lambda path=path: vectors.save(path))
            self.assertEqual((path.read_bytes(), sorted(self.folder.iterdir())), (b"old\n", before))

    def test_waiting_for_a_pipe(self):
        source, sink = os.pipe()
        self.addCleanup(os.close, source)
        self.addCleanup(os.close, sink)
        for read in (w2v_fast.load, w2v_fast.train, w2v_fast.Phrases.find, w2v_fast.Phrases.load):
            with self.subTest(read.__qualname__):
                self.assert_stops(lambda read=read: read(f"/dev/fd/{source}"))

    def test_cutting_words_into_ngrams(self):
        sentences = [[f"{n}{'abcdefghij' * 9}", "a"] for n in range(50000)]
        options = {"min_count": 1, "minn": 1, "maxn": 20, "bucket": 100, "size": 1, "debug": 0}
        checkpoint = self.folder / "c"
        with contextlib.redirect_stderr(io.StringIO()):
            self.assert_stops(lambda: w2v_fast.train(sentences, checkpoint=checkpoint, **options))
        self.assertFalse(checkpoint.exists(), "it went on until training had begun")


class Training(InFolder):
    def test_another_thread_runs_and_its_ctrl_c_saves_the_run(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        started, checkpoint = threading.Event(), self.folder / "c"
        threading.Thread(
            target=lambda: (started.wait(), signal.raise_signal(signal.SIGINT))
        ).start()
        options = {"iter": 10**6, "checkpoint": checkpoint, "on_epoch": lambda _: started.set()}
        with self.assertRaises(KeyboardInterrupt), contextlib.redirect_stderr(io.StringIO()):
            w2v_fast.train(SENTENCES, **SMALL | options)
        self.assertEqual(len(w2v_fast.load(checkpoint)), 50)

    def test_the_advice_after_a_stop_finishes_the_run(self):
        def stop(_):
            raise Stop

        ids = [[int(word[3] + word[1]) for word in line] for line in SENTENCES]
        for number, corpus in enumerate([SENTENCES, ids, self.write("text", SENTENCES)]):
            options = SMALL | {"iter": 300, "checkpoint": self.folder / f'it\'s "{number}"'}
            with self.assertRaises(Stop), contextlib.redirect_stderr(io.StringIO()) as said:
                w2v_fast.train(corpus, on_epoch=stop, **options)
            advice = re.search("finish it with: (.*)", said.getvalue())[1]
            self.assertEqual("the_same_corpus" in advice, isinstance(corpus, list))
            finished = eval(advice, {"w2v_fast": w2v_fast, "the_same_corpus": corpus})
            self.assertEqual(finished.counts.sum(), 20000)
            # A finished run needs no corpus.
            again = w2v_fast.train(resume=options["checkpoint"])
            np.testing.assert_array_equal(again.vectors, finished.vectors)

    def test_a_stop_with_no_checkpoint_gives_no_advice(self):
        with (
            self.assertRaises(ZeroDivisionError),
            contextlib.redirect_stderr(io.StringIO()) as said,
        ):
            w2v_fast.train(SENTENCES, iter=10**6, on_epoch=lambda _: 1 / 0, **SMALL)
        self.assertEqual(said.getvalue(), "")
