"""What the module says about a mistake."""

import math
import re
import resource
import warnings
from pathlib import Path

import numpy as np
from support import SENTENCES, SMALL, InFolder, limited

import w2v_fast

FLAG = re.compile(r"(^|[ (])-[a-z]")


class Errors(InFolder):
    def check(self, error, message, call, *arguments, **options):
        with self.subTest(message):
            with self.assertRaisesRegex(error, message) as caught:
                call(*arguments, **options)
            self.assertNotRegex(re.sub("`.*`", "", str(caught.exception)), FLAG)

    def test_an_unknown_option_is_given_its_counterpart(self):
        for name, advice in {
            "sg": "use cbow=0",
            "vector_size": "use size=1",
            "mincount": r"did you mean min_count\?",
            "max_vocab_size": "max_vocab limits",
            "callbacks": "on_epoch",
            "corpus_file": "first argument",
            "versions": "`w2v-fast -help`",
        }.items():
            self.check(TypeError, f"{name}; .*{advice}", w2v_fast.train, SENTENCES, **{name: 1})
        gensims = {"epochs": 9, "sg": 0, "window": 4, "shrink_windows": False}
        advice = "use iter=9; .*use cbow=1; .*use num_skips=8"
        self.check(TypeError, advice, w2v_fast.train, SENTENCES, **gensims)
        self.check(TypeError, "w2v-fast phrases -help", w2v_fast.Phrases.find, SENTENCES, size=1)

    def test_bad_options_are_named_as_keywords(self):
        for options, error, message in [
            ({"window": 0}, ValueError, "^window takes .* from 1 to 10000"),
            ({"negative": 0}, ValueError, "^negative=0 .* add hs=1"),
            ({"loss": "hs", "negative": 5}, ValueError, '^loss="hs" draws no noise'),
            ({"min_alpha": 1}, ValueError, "^min_alpha=1 is above alpha=0.025;"),
            ({"min_count": 10**6}, ValueError, "lower min_count"),
            ({"id_count": -1}, ValueError, "id_count must be at least 0"),
            ({"alpha": 1000}, FloatingPointError, "diverged.* lower alpha"),
            ({"temp_dir": self.folder / "no"}, FileNotFoundError, "temp_dir moves it"),
            ({"log_dir": self.write("file", []) / "log"}, NotADirectoryError, "file/log"),
            ({"input": "more.txt"}, TypeError, "second corpus"),
        ]:
            self.check(error, message, w2v_fast.train, SENTENCES, **SMALL | options)

    def test_bad_corpora_raise_ordinary_exceptions(self):
        unspaced = [["".join(chr(0x4E00 + n + k) for k in range(30))] for n in range(200)]
        for corpus, error, message in [
            (self.folder / "missing", FileNotFoundError, "missing"),
            (["Some raw text.", "More."], FileNotFoundError, "texts="),
            ([{"text": "a b"}], TypeError, "data frame"),
            (self.write("chinese", unspaced), ValueError, 'tokenize="words"'),
            ([], ValueError, "no words"),
            (None, ValueError, "no corpus; pass"),
            (([str(1 / n)] for n in (1, 0)), ZeroDivisionError, "division"),
        ]:
            self.check(error, message, w2v_fast.train, corpus, **SMALL)
        self.check(ValueError, "no corpus; pass", w2v_fast.Phrases.find, None)
        self.check(
            ValueError, "a row for every id", w2v_fast.train, [[1, 2]], id_count=3, min_count=5
        )

    def test_a_bad_sentence_is_given_by_its_index(self):
        for before, bad, error, message in [
            ([], math.nan, TypeError, "not nan"),
            ([[], []], math.nan, TypeError, "not nan"),
            (SENTENCES, math.nan, TypeError, "not nan"),
            (SENTENCES, np.float32("nan"), TypeError, "not nan"),
            (SENTENCES, None, TypeError, "not None"),
            (SENTENCES, "a b c", TypeError, "split it"),
            (SENTENCES, ["a", math.nan], TypeError, "all str or all int, not nan"),
            (SENTENCES, ["a", 1], TypeError, "all str or all int, not 1"),
            (SENTENCES, ["a\udce9"], ValueError, "surrogate"),
            ([[1, 2]], math.nan, TypeError, "not nan"),
            ([[1, 2]], [1, "a"], TypeError, "all str or all int, not 'a'"),
            (["a b"], math.nan, TypeError, "has nan"),
        ]:
            message = f"index {len(before)}\\b.*{message}"
            self.check(error, message, w2v_fast.train, [*before, bad], **SMALL)
        for bad in -1, 10**30:
            message = f"index 1: .*{bad} is none"
            self.check(ValueError, message, w2v_fast.train, [[1, 2], [bad]], id_count=3)
        self.check(TypeError, "index 1: .*not nan", w2v_fast.Phrases.find, [["a"], math.nan])

    def test_a_model_that_does_not_fit_is_a_memory_error(self):
        huge = {"id_count": 10**7 // 2, "size": 65536, "debug": 0}
        self.check(MemoryError, "at size=65536 need", w2v_fast.train, [[0, 1]], **huge)

    def test_memory_that_the_system_refuses_is_a_memory_error(self):
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        large = SMALL | {"id_count": 4000, "size": 65536}
        with limited(resource.RLIMIT_AS, in_use + (500 << 20)):
            self.check(MemoryError, " MB", w2v_fast.train, [[0, 1]], **large)

    def test_vectors_refuse_bad_arguments(self):
        vectors, path = w2v_fast.train(SENTENCES, **SMALL), self.folder / "v"
        self.check(ValueError, "classes must be", vectors.cluster, -1)
        self.check(ValueError, "^format takes", vectors.save, path, format="pdf")
        self.check(ValueError, "size cannot be 5", vectors.train, SENTENCES, size=5, debug=0)
        self.check(TypeError, "init would take", vectors.train, SENTENCES, init=path)
        self.check(ValueError, "limit must be", w2v_fast.load, path, limit=0)

    def test_warnings_name_keywords_and_the_callers_line(self):
        with warnings.catch_warnings(record=True, action="always") as caught:
            w2v_fast.train(SENTENCES[:50], **SMALL | {"sample": 1e-4})
        self.assertRegex(str(caught[0].message), "^sample=0.0001 left only")
        self.assertEqual((caught[0].category, caught[0].filename), (RuntimeWarning, __file__))
