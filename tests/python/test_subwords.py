import pickle

import numpy as np
from gensim.models.fasttext import load_facebook_vectors
from support import InFolder, run, topic_sentences, w2v

import w2v_fast

WORDS = ["t1_größe", "t0_1", "t2_unknown", "größer", "t3_単語"]


class Subwords(InFolder):
    def setUp(self):
        super().setUp()
        lines = [[word.replace("_2", "_größe") for word in line] for line in topic_sentences()]
        self.corpus = self.write("in", lines)

    def assert_all_agree(self, model):
        ours = w2v_fast.load(model)[WORDS]
        np.testing.assert_allclose(load_facebook_vectors(str(model))[WORDS], ours, atol=1e-6)
        printed = run("fasttext", "print-word-vectors", model, stdin="\n".join(WORDS))
        rows = np.array([line.split()[1:] for line in printed.splitlines()], float)
        np.testing.assert_allclose(rows, ours, rtol=1e-4, atol=1e-7)
        return ours

    def test_fasttext_and_gensim_give_our_vectors_from_our_file(self):
        for cbow in (False, True):
            model = self.folder / "model.bin"
            options = {"bucket": 1000, "size": 10, "sample": 0, "debug": 0, "cbow": cbow}
            trained = w2v_fast.train(self.corpus, output=model, **options)
            np.testing.assert_array_equal(self.assert_all_agree(model), trained[WORDS])
            np.testing.assert_array_equal(
                pickle.loads(pickle.dumps(trained))[WORDS], trained[WORDS]
            )
            self.assertTrue("t2_unknown" in trained)
            self.assertRegex(trained.most_similar("t2_unknown")[0][0], "^t2_")

    def test_we_read_and_continue_fasttexts_model(self):
        flags = ["-bucket", "500", "-dim", "6", "-minn", "1", "-thread", "1", "-verbose", "0"]
        run("fasttext", "skipgram", "-input", self.corpus, "-output", self.folder / "m", *flags)
        self.assert_all_agree(self.folder / "m.bin")
        more = self.folder / "more.bin"
        w2v("-init", self.folder / "m.bin", "-input", self.corpus, "-output", more, "-sample", "0")
        self.assert_all_agree(more)

    def test_eval_covers_unknown_words(self):
        model = self.folder / "model"
        w2v(
            "-input",
            self.corpus,
            "-output",
            model,
            "-bucket",
            "1000",
            "-sample",
            "0",
            "-debug",
            "0",
        )
        pairs = self.write("pairs", [["T1_new", "t1_1", 9], ["t1_new", "t2_1", 1]])
        self.assertRegex(w2v("eval", model, pairs), r"100.0 +2 of 2")


class Phrases(InFolder):
    def test_finds_saves_and_applies(self):
        sentences = [*topic_sentences(), *[["new york", "city"]] * 20]
        phrases = w2v_fast.Phrases.find(iter(sentences))
        self.assertEqual([entry[:3] for entry in phrases.entries], [("new york", "city", 1)])
        phrases.save(self.folder / "table")
        for copy in (
            w2v_fast.Phrases.load(self.folder / "table"),
            pickle.loads(pickle.dumps(phrases)),
        ):
            self.assertEqual(copy.join(["in", "new york", "city"]), ["in", "new york_city"])
        self.assertIn("new york_city", w2v_fast.train(sentences, phrases=1, sample=0, debug=0))
