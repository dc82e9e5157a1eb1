"""Checks build/w2v-fast against other programs, and against real data if ../shared is there."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
SETS = [SHARED / "data/eval" / s for s in ("questions-words.txt", "wordsim353.txt", "men.txt")]
# word2vec.c's scores on those sets, from wiki8 at the default settings, by -cbow.
FLOORS = {"0": (35.5, 65.9, 60.1), "1": (34.9, 61.0, 58.1)}


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def w2v(*arguments):
    return run(ROOT / "build/w2v-fast", *arguments)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Gensim(InFolder):
    def test_loads_both_formats_whatever_bytes_the_corpus_held(self):
        corpus = self.folder / "in.txt"
        corpus.write_bytes(b"\xef\xbb\xbfone caf\xc3\xa9 caf\xe9\r\na\0b x\xc2\xa0y\x1cz\n" * 50)
        loaded = []
        for name in ("v.vec", "v.bin"):
            output = self.folder / name
            w2v("-input", corpus, "-output", output, "-threads", "1", "-sample", "0")
            loaded.append(KeyedVectors.load_word2vec_format(output, binary=name == "v.bin"))
            words = ["a\\x00b", "caf\\xE9", "café", "one", "x", "y", "z"]
            self.assertEqual(loaded[-1].index_to_key, words)
        np.testing.assert_array_equal(loaded[0].vectors, loaded[1].vectors)

        ours = w2v("similar", self.folder / "v.bin", "one").split()[2::2]
        self.assertEqual(ours, [word for word, _ in loaded[0].most_similar("one")])


@unittest.skipUnless(SHARED.is_dir(), "needs ../shared")
class RealData(InFolder):
    def test_wiki8_reaches_word2vecs_quality_and_eval_agrees(self):
        corpus, vectors = self.folder / "wiki8", self.folder / "v.bin"
        run("zstd", "-dq", SHARED / "data/corpus/wiki8.zst", "-o", corpus)
        for cbow, floors in FLOORS.items():
            w2v("-input", corpus, "-output", vectors, "-cbow", cbow, "-threads", "1", "-seed", "1")
            report = run("/usr/bin/python3", SHARED / "tools/score.py", vectors, "--sets", *SETS)
            print(report, end="")
            scores = [float(field.split("=")[1]) for field in report.split()[1:]]
            ours = [float(row.split()[0]) for row in w2v("eval", vectors, *SETS).splitlines()[1:]]
            for score, our_score, floor in zip(scores, ours, floors, strict=True):
                self.assertGreaterEqual(score, floor - 2, report)
                self.assertAlmostEqual(our_score, score, delta=0.11)

    def test_other_programs_vectors_give_gensims_neighbours(self):
        for name, word in [
            ("word2vec-c.bin", "</s>"),
            ("word2vec-c.txt", "</s>"),
            ("german.bin", "Berlin"),
            ("german-no-header.txt", "Berlin"),
            ("no-newline.bin", "the"),
            ("glove.txt", "the"),
            ("fasttext-model.vec", "и"),
        ]:
            path = SHARED / "data/vectors" / name
            expected = KeyedVectors.load_word2vec_format(
                path, binary=name.endswith(".bin"), no_header="glove" in name or "header" in name
            ).most_similar(word, topn=3)
            fields = w2v("similar", path, word, "-top", "3").split()[1:]
            self.assertEqual(fields[1::2], [word for word, _ in expected], name)
            np.testing.assert_allclose(
                np.array(fields[::2], float), [cosine for _, cosine in expected], atol=1e-3
            )


if __name__ == "__main__":
    unittest.main()
