import json
import sys
import unittest

import numpy as np
from gensim.models import KeyedVectors
from support import SHARED, InFolder, run, w2v

import w2v_fast

SETS = [SHARED / "data/eval" / s for s in ("questions-words.txt", "wordsim353.txt", "men.txt")]
# word2vec.c's scores on those sets, from wiki8 at the default settings, by -cbow.
FLOORS = {"0": (35.5, 65.9, 60.1), "1": (34.9, 61.0, 58.1)}


@unittest.skipUnless(SHARED.is_dir(), "needs ../shared")
class RealData(InFolder):
    def test_wiki8_reaches_word2vecs_quality_and_eval_agrees(self):
        corpus, vectors = SHARED / "data/corpus/wiki8.zst", self.folder / "v.bin"
        for cbow, floors in FLOORS.items():
            w2v("-input", corpus, "-output", vectors, "-cbow", cbow, "-threads", "1", "-seed", "1")
            report = run(sys.executable, SHARED / "tools/score.py", vectors, "--sets", *SETS)
            print(report, end="")
            scores = [float(field.split("=")[1]) for field in report.split()[1:]]
            ours = [json.loads(line) for line in w2v("eval", vectors, *SETS, "-json").splitlines()]
            for score, result, floor in zip(scores, ours, floors, strict=True):
                self.assertGreaterEqual(score, floor - 2, report)
                self.assertAlmostEqual(result["score"], score, delta=0.11)

        gensim = KeyedVectors.load_word2vec_format(vectors, binary=True)
        _, sections = gensim.evaluate_word_analogies(SETS[0], restrict_vocab=30000)
        for section, result in zip(sections[:-1], ours[0]["sections"], strict=True):
            right, wrong = len(section["correct"]), len(section["incorrect"])
            self.assertEqual(
                (result["name"], result["covered"]), (section["section"], right + wrong)
            )
            # Rounding can decide a near tie.
            self.assertAlmostEqual(result["score"] * result["covered"] / 100, right, delta=1.01)

    def test_other_programs_files_load_as_in_gensim(self):
        paths = sorted((SHARED / "data/vectors").iterdir())
        self.assertGreaterEqual(len(paths), 13)
        for path in paths:
            if path.name == "fasttext-model.bin":
                expected = w2v_fast.load(path.with_suffix(".vec")).vectors
                np.testing.assert_allclose(w2v_fast.load(path).vectors, expected, atol=1e-5)
                continue
            expected = KeyedVectors.load_word2vec_format(
                path,
                binary=path.suffix == ".bin",
                no_header="glove" in path.name or "header" in path.name,
                unicode_errors="backslashreplace",
            )
            loaded = w2v_fast.load(path)
            np.testing.assert_array_equal(loaded.vectors, expected.vectors, path.name)
            self.assertEqual(
                [w.lower() for w in loaded], [w.lower() for w in expected.index_to_key]
            )
