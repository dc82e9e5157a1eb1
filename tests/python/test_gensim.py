"""The classes that stand in for gensim's."""

import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import gensim.models
import numpy as np
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.doc2vec import TaggedDocument
from support import SENTENCES, InFolder, run

import w2v_fast.gensim
from w2v_fast.gensim import Doc2Vec, FastText, Word2Vec

SMALL = {"vector_size": 12, "sample": 0, "workers": 1}
AGAIN = {"total_examples": len(SENTENCES), "epochs": 1}
DOCUMENTS = [TaggedDocument(words, [n, f"t{n % 5}"]) for n, words in enumerate(SENTENCES[:300])]


def purity(model):
    keys = model.wv.index_to_key
    return np.mean([model.wv.most_similar([key], topn=1)[0][0][:2] == key[:2] for key in keys])


class Counted(list):
    passes = 0

    def __iter__(self):
        self.passes += 1
        return super().__iter__()


class Classes(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.filterwarnings("error", "gensim's own")

    def test_every_method_learns_from_one_pass_over_the_corpus(self):
        for kind, options in [
            (Word2Vec, {}),
            (Word2Vec, {"sg": 1, "shrink_windows": False, "sorted_vocab": 0}),
            (Word2Vec, {"hs": 1, "negative": 0, "null_word": 0}),
            (FastText, {"bucket": 1000}),
            (FastText, {"sg": 1, "hs": 1, "max_n": 0}),
        ]:
            corpus = Counted(SENTENCES)
            self.assertEqual(purity(kind(corpus, **SMALL | options)), 1, options)
            self.assertEqual(corpus.passes, 1)

    def test_the_vocabulary_is_gensims_for_any_keys(self):
        ours, theirs = Word2Vec(**SMALL), gensim.models.Word2Vec(**SMALL)
        for model in ours, theirs:
            model.build_vocab([*SENTENCES[:20], [], ["</s>", "", "a b"] * 5], keep_raw_vocab=True)
        self.assertEqual(ours.wv.index_to_key, theirs.wv.index_to_key)
        self.assertEqual(
            (ours.raw_vocab, ours.corpus_count), (theirs.raw_vocab, theirs.corpus_count)
        )
        numbers = [[int(word[3] + word[1]) * 1000 for word in line] for line in SENTENCES]
        nearest = Word2Vec(numbers, **SMALL).wv.most_similar(23000, topn=9)
        self.assertEqual({key % 10000 for key, _ in nearest}, {3000})

    def test_each_trainer_goes_on_from_the_others_model(self):
        path = str(self.folder / "model")
        for options in {"sg": 1}, {"sg": 1, "hs": 1, "negative": 0}, {"hs": 1, "negative": 0}:
            for first, second in (
                (Word2Vec, gensim.models.Word2Vec),
                (gensim.models.Word2Vec, Word2Vec),
            ):
                first(SENTENCES, **SMALL | options).save(path)
                losses = []
                for kind in first, second:
                    model = kind.load(path)
                    self.assertIs(type(model), kind)
                    model.train(
                        SENTENCES, start_alpha=1e-6, end_alpha=1e-6, compute_loss=True, **AGAIN
                    )
                    losses.append(model.get_latest_training_loss())
                # With rows that the other misread, the loss would be twice as high.
                self.assertAlmostEqual(losses[0] / losses[1], 1, delta=0.2, msg=options)

    def test_a_saved_model_loads_without_us(self):
        code = "import sys; sys.modules['w2v_fast'] = None; import gensim\n"
        code += "print(type(gensim.utils.SaveLoad.load(sys.argv[1])).__module__)"
        FastText(SENTENCES, bucket=100, **SMALL).save(str(self.folder / "model"))
        self.assertEqual(
            run(sys.executable, "-c", code, self.folder / "model"), "gensim.models.fasttext\n"
        )

    def test_locked_rows_stay_and_new_words_are_added(self):
        model = Word2Vec(SENTENCES, **SMALL)
        more = [[word.replace("t1_1", "new") for word in line] for line in SENTENCES]
        model.build_vocab(more, update=True)
        model.wv.vectors_lockf = np.float32(np.arange(51) >= 25)
        before = model.wv.vectors.copy()
        model.train(more, **AGAIN)
        moved = (model.wv.vectors != before).any(axis=1)
        self.assertEqual((moved[:25].sum(), moved[50]), (0, True))
        self.assertTrue(model.wv.most_similar("new")[0][0].startswith("t1"))

    def test_a_sample_that_is_a_count_thins_as_in_gensim(self):
        kept = []
        for kind in Word2Vec, gensim.models.Word2Vec:
            model = kind(**SMALL | {"sample": 10})
            model.build_vocab(SENTENCES)
            kept.append(model.train(SENTENCES, **AGAIN)[0])
        self.assertAlmostEqual(kept[0] / kept[1], 1, delta=0.06)

    def test_callbacks_see_each_epochs_vectors(self):
        class Watcher(CallbackAny2Vec):
            def on_epoch_end(self, model):
                seen.append(model.wv["t0_0"].tobytes())

        corpus_file = str(self.write("corpus", SENTENCES))
        for kind, options in (Word2Vec, {}), (FastText, {"bucket": 100}):
            seen = []
            model = kind(corpus_file=corpus_file, callbacks=[Watcher()], **SMALL | options)
            self.assertEqual((len(set(seen)), seen[-1]), (5, model.wv["t0_0"].tobytes()))

    def test_what_we_cannot_do_is_left_to_gensim_with_one_warning(self):
        with warnings.catch_warnings(record=True, action="always") as caught:
            ours = Word2Vec(SENTENCES, cbow_mean=0, **SMALL)
        self.assertEqual(["cbow_mean=0" in str(warning.message) for warning in caught], [True])
        theirs = gensim.models.Word2Vec(SENTENCES, cbow_mean=0, **SMALL)
        np.testing.assert_array_equal(ours.wv.vectors, theirs.wv.vectors)

    def test_documents_learn_with_all_their_tags_and_gensim_infers_from_the_model(self):
        theirs = gensim.models.Doc2Vec(**SMALL)
        theirs.build_vocab(DOCUMENTS)
        for options in {"dm": 0}, {"dm": 0, "dbow_words": 1, "hs": 1}, {"dm": 1, "window": 1}:
            corpus = Counted(DOCUMENTS)
            model = Doc2Vec(corpus, epochs=30, **SMALL | options)
            self.assertEqual(corpus.passes, 1)
            self.assertEqual(model.dv.index_to_key, theirs.dv.index_to_key)
            self.assertEqual(model.dv.get_vecattr("t1", "word_count"), 600)
            for vector in model.dv[3], model.infer_vector(SENTENCES[1003]):
                cosines = model.dv.cosine_similarities(vector, model.dv.vectors[-5:])
                self.assertEqual(cosines.argmax(), 3, options)

    def test_the_arrays_start_as_gensims_do(self):
        models = [kind(bucket=800000, **SMALL) for kind in (FastText, gensim.models.FastText)]
        for model in models:
            model.build_vocab(SENTENCES)
        ours, theirs = models
        np.testing.assert_array_equal(ours.cum_table, theirs.cum_table)
        np.testing.assert_array_equal(ours.wv.vectors_ngrams, theirs.wv.vectors_ngrams)
        np.testing.assert_array_equal(ours.wv.vectors, theirs.wv.vectors)

    def test_patch_reaches_classes_that_were_imported_before(self):
        ours = Word2Vec(SENTENCES, **SMALL)
        documents = Doc2Vec(DOCUMENTS, **SMALL)
        w2v_fast.gensim.patch()
        self.addCleanup(w2v_fast.gensim.unpatch)
        np.testing.assert_array_equal(
            gensim.models.Word2Vec(SENTENCES, **SMALL).wv.vectors, ours.wv.vectors
        )
        np.testing.assert_array_equal(
            gensim.models.Doc2Vec(DOCUMENTS, **SMALL).dv.vectors, documents.dv.vectors
        )

    def test_gensims_own_tests_pass_with_our_trainer(self):
        paths = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
        command = [sys.executable, "-m", "pytest", "--quiet", "--tb=short", "-p", "patch_gensim"]
        command += ["-W", "error:gensim's own:RuntimeWarning", "--pyargs"]
        ended = subprocess.run(
            [*command, *(f"gensim.test.test_{m}" for m in ("word2vec", "fasttext", "doc2vec"))],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": paths, "TMPDIR": str(self.folder)},
            capture_output=True,
            text=True,
        )
        counts = {
            outcome: int(n)
            for n, outcome in re.findall(
                r"(\d+) (passed|failed|error)", ended.stdout.splitlines()[-1]
            )
        }
        # docs/gensim.md lists the ones that fail now and then.
        self.assertGreaterEqual(
            counts.get("passed", 0), max(200, 0.95 * sum(counts.values())), ended.stdout[-5000:]
        )
