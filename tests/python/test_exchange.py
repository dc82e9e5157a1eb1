"""Arrays and words that pass between the module and other libraries."""

import gzip

import numpy as np
import safetensors.numpy
from gensim.models import KeyedVectors
from support import SENTENCES, SMALL, InFolder

import w2v_fast


class Arrays(InFolder):
    def test_vectors_are_contiguous_wherever_they_came_from(self):
        saved = self.folder / "e.safetensors"
        for options in ({"size": 100}, {"size": 7}, {"size": 16}, {"size": 16, "loss": "nce"}):
            trained = w2v_fast.train(SENTENCES, iter=1, **SMALL | options)
            expected = trained[list(trained)]
            sources = [trained]
            for name, mmap in ("v.bin", False), ("v.model", False), ("v.npy", True):
                trained.save(self.folder / name)
                sources.append(w2v_fast.load(self.folder / name, mmap=mmap))
            for source in sources:
                self.assertTrue(source.vectors.flags.c_contiguous)
                self.assertFalse(source.vectors.flags.writeable)
                self.assertTrue(np.shares_memory(source.vectors, source["t0_1"]))
                safetensors.numpy.save_file({"e": source.vectors}, saved)
                np.testing.assert_array_equal(safetensors.numpy.load_file(saved)["e"], expected)

    def test_a_large_copy_has_every_row(self):
        rows = np.random.default_rng(1).random((10000, 3), np.float32)
        np.save(self.folder / "v.npy", rows)
        self.write("v.words.txt", ([f"w{row}"] for row in range(len(rows))))
        np.testing.assert_array_equal(w2v_fast.load(self.folder / "v.npy").vectors, rows)

    def test_other_types_of_float_load(self):
        self.write("v.words.txt", ["a", "b"])
        for dtype in (np.float16, np.float64):
            rows = np.array([[1, -2.5, 3], [0.25, 5, 6]], dtype)
            np.save(self.folder / "v.npy", rows)
            safetensors.numpy.save_file({"weight": rows}, self.folder / "v.safetensors")
            for name in ("v.npy", "v.safetensors"):
                np.testing.assert_array_equal(w2v_fast.load(self.folder / name)[["a", "b"]], rows)


class Words(InFolder):
    def test_to_gensim_sorts_as_gensims_own_load_does(self):
        path = self.folder / "v.vec"
        trained = w2v_fast.train(SENTENCES, **SMALL)
        trained.save(path)
        ours, theirs = w2v_fast.load(path).to_gensim(), KeyedVectors.load_word2vec_format(path)
        np.testing.assert_array_equal(ours.expandos["count"], theirs.expandos["count"])
        ours.sort_by_descending_frequency()
        self.assertEqual(ours.index_to_key, trained.index_to_key)
        np.testing.assert_array_equal(ours.vectors, trained.vectors)
        np.testing.assert_array_equal(trained.to_gensim().expandos["count"], trained.counts)

    def test_odd_words_in_gensims_files_load_as_in_gensim(self):
        path = self.folder / "v"
        for odd in ("", "\r", "end\r", "a\rb", "\t", "a\tb", "\ta", "\xa0", "\ufeffa", "\x0c", "7"):
            for words in ([odd, "x", "y"], ["x", odd, "y"], ["x", "y", odd]):
                written = KeyedVectors(2)
                written.add_vectors(words, np.array([[1, 2], [3.5, 4], [5, -6]], np.float32))
                written.expandos["count"] = np.array([3, 2, 1])
                for binary in (False, True):
                    with self.subTest(words=words, binary=binary):
                        written.save_word2vec_format(str(path), binary=binary)
                        theirs = KeyedVectors.load_word2vec_format(path, binary=binary)
                        ours = w2v_fast.load(path)
                        self.assertEqual(ours.index_to_key, theirs.index_to_key)
                        np.testing.assert_array_equal(ours.vectors, theirs.vectors)

    def test_each_format_returns_a_word_or_names_one_that_does(self):
        for odd in ("\ufeffa", "new york", "a\tb", "a\nb", "a\r", " "):
            trained = w2v_fast.train([[odd, odd, "x"]] * 9, **SMALL)
            self.assertEqual(trained.index_to_key, [odd, "x"])
            for extension in ("vec", "bin", "glove", "npy", "safetensors", "tsv", "model"):
                with self.subTest(word=odd, extension=extension):
                    path = self.folder / f"v.{extension}"
                    try:
                        trained.save(path)
                    except ValueError as error:
                        path = path.with_suffix(str(error).split("; a ")[1].split()[0])
                        trained.save(path)
                    self.assertEqual(w2v_fast.load(path).index_to_key, [odd, "x"])

    def test_a_saved_vocabulary_keeps_tokens_with_spaces(self):
        path, sentences = self.folder / "words.gz", [["new york", "new york", "route 66", "a"]] * 9
        first = w2v_fast.train(sentences, save_vocab=path, **SMALL)
        self.assertEqual(
            gzip.decompress(path.read_bytes()).split(b"\n")[:2], [b"</s> 9", b"new york 18"]
        )
        again = w2v_fast.train(sentences, read_vocab=path, **SMALL)
        self.assertEqual(again.index_to_key, first.index_to_key)
        np.testing.assert_array_equal(again.vectors, first.vectors)
