"""Loads each export in the program that it is meant for."""

import numpy as np
import safetensors.numpy
from gensim.models import KeyedVectors
from support import InFolder, run, w2v

WORDS = ["a\\x00b", "caf\\xE9", "café", "one", "x", "y", "z"]


class Consumers(InFolder):
    def setUp(self):
        super().setUp()
        self.corpus = self.folder / "in.txt"
        self.corpus.write_bytes(
            b"\xef\xbb\xbfone caf\xc3\xa9 caf\xe9\r\na\0b x\xc2\xa0y\x1cz\n" * 50
        )
        self.vectors = KeyedVectors.load_word2vec_format(self.train("v.bin"), binary=True).vectors

    def train(self, name):
        output = self.folder / name
        w2v(
            "-input", self.corpus, "-output", output, "-threads", "1", "-sample", "0", "-debug", "0"
        )
        return output

    def check(self, words, vectors):
        self.assertEqual(words, WORDS)
        np.testing.assert_array_equal(vectors, self.vectors, strict=True)

    def test_gensim(self):
        for name in ("v.bin", "v.vec", "v.glove", "v.bin.gz", "v.vec.bz2"):
            loaded = KeyedVectors.load_word2vec_format(
                str(self.train(name)), binary="bin" in name, no_header="glove" in name
            )
            self.check(loaded.index_to_key, loaded.vectors)

    def test_numpy(self):
        vectors = np.load(self.train("v.npy"))
        self.check((self.folder / "v.words.txt").read_text().splitlines(), vectors)
        vectors = np.loadtxt(self.train("v.tsv"), np.float32, delimiter="\t")
        self.check((self.folder / "v.words.tsv").read_text().splitlines(), vectors)

    def test_safetensors(self):
        tensors = safetensors.numpy.load_file(self.train("v.safetensors"))
        self.check(tensors["words"].tobytes().decode().splitlines(), tensors["vectors"])

    def test_fasttext_starts_from_our_text(self):
        labelled, model = self.write("labelled", [["__label__a", "one"]]), self.folder / "model"
        flags = ["-pretrainedVectors", self.train("v.vec"), "-lr", "0", "-verbose", "0"]
        run("fasttext", "supervised", "-input", labelled, "-output", model, "-thread", "1", *flags)
        loaded = KeyedVectors.load_word2vec_format(f"{model}.vec")
        np.testing.assert_allclose(loaded[WORDS], self.vectors, rtol=1e-4)
