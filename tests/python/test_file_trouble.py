"""A run outlives trouble with its files, or raises."""

import gzip
import os
import resource
import shutil
import warnings
from pathlib import Path

import numpy as np
from support import SENTENCES, SMALL, InFolder, every_moment, limited

import w2v_fast


def has_begun_to_read(path):
    for link in Path("/proc/self/fd").iterdir():
        if link.resolve() == path.resolve():
            return os.lseek(int(link.name), 0, os.SEEK_CUR) > 1 << 20
    return False


class FileTrouble(InFolder):
    def test_a_full_disk_costs_only_a_warning(self):
        wide = SMALL | {"size": 1000, "iter": 1, "temp_dir": self.folder}
        expected = w2v_fast.train(SENTENCES, **wide)
        for option in ("checkpoint", "log_dir"):
            with (
                warnings.catch_warnings(record=True, action="always") as caught,
                limited(resource.RLIMIT_FSIZE, 150000),  # Writing more fails, as on a full disk.
            ):
                trained = w2v_fast.train(SENTENCES, **wide | {option: self.folder / option})
            self.assertRegex(str(caught[0].message), f"{option}.*File too large")
            np.testing.assert_array_equal(trained.vectors, expected.vectors)

    def train_and_lose_the_folder(self, option):
        lost = self.folder / "lost"
        lost.mkdir()

        def sentences():
            yield from SENTENCES
            shutil.rmtree(lost)

        return w2v_fast.train(sentences(), temp_dir=self.folder, **SMALL | {option: lost / "run"})

    def test_a_checkpoint_that_cannot_be_written_goes_to_the_scratch_folder(self):
        with self.assertWarnsRegex(RuntimeWarning, f"saved as {self.folder}/run.ckpt"):
            trained = self.train_and_lose_the_folder("checkpoint")
        rescued = w2v_fast.load(self.folder / "run.ckpt")
        np.testing.assert_array_equal(rescued.vectors, trained.vectors)

    def test_an_output_that_cannot_be_written_leaves_a_checkpoint(self):
        with self.assertRaisesRegex(OSError, r"train\(resume=.*output=another_path"):
            self.train_and_lose_the_folder("output")
        (checkpoint,) = self.folder.glob("*.ckpt")
        w2v_fast.train(resume=checkpoint, output=self.folder / "v.bin")
        np.testing.assert_array_equal(
            w2v_fast.load(self.folder / "v.bin").vectors, w2v_fast.train(SENTENCES, **SMALL).vectors
        )

    def test_a_corpus_that_is_cut_while_it_is_read_raises(self):
        corpus = self.write("corpus", SENTENCES * 10)
        os.truncate(corpus, 1 << 36)  # A hole, which takes no room and long to read.
        with (
            self.assertRaisesRegex(OSError, "corpus was cut short"),
            every_moment(lambda: has_begun_to_read(corpus) and os.truncate(corpus, 0)),
        ):
            w2v_fast.train(corpus, **SMALL)

    def test_a_corpus_that_is_cut_after_it_is_read_does_no_harm(self):
        corpus, options = self.write("corpus", SENTENCES), SMALL | {"iter": 50}
        trained = w2v_fast.train(corpus, on_epoch=lambda _: os.truncate(corpus, 0), **options)
        np.testing.assert_array_equal(trained.vectors, w2v_fast.train(SENTENCES, **options).vectors)

    def test_everything_that_unpacks_uses_temp_dir(self):
        model, table, pairs = (self.folder / n for n in ("m.model.gz", "table.gz", "pairs.gz"))
        vectors = w2v_fast.train(SENTENCES, **SMALL)
        vectors.save(model)
        vectors.save(self.folder / "m.vec")
        w2v_fast.Phrases([("a", "b", 1, 1.0)]).save(table)
        pairs.write_bytes(gzip.compress(b"t0_0 t0_1 9\nt0_0 t1_1 1\nt0_0 t2_1 2\n"))
        for number, call in enumerate(
            [
                lambda **where: w2v_fast.load(model, **where),
                lambda **where: w2v_fast.load(self.folder / "m.vec", **where).evaluate_word_pairs(
                    pairs
                ),
                lambda **where: w2v_fast.train(resume=model, debug=0, **where),
                lambda **where: w2v_fast.train(SENTENCES, init=model, debug=0, **where),
                lambda **where: w2v_fast.Phrases.load(table, **where),
                lambda **where: w2v_fast.Phrases.find(SENTENCES, **where),
            ]
        ):
            with self.subTest(number):
                call(temp_dir=self.folder)
                with self.assertRaisesRegex(FileNotFoundError, "scratch file in .*/nowhere"):
                    call(temp_dir=self.folder / "nowhere")
