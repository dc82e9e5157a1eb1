"""Data frames, Parquet and raw text."""

import gzip
import inspect
import random
import re
import subprocess
import sys
import unittest
import uuid
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from support import SENTENCES, SHARED, SMALL, InFolder, run, w2v

import w2v_fast

TEXTS = [" ".join(sentence) for sentence in SENTENCES]
LOG = {"column": "item", "group_by": "user", "order_by": "time"}
TOOLS = Path(__file__).resolve().parents[2] / "tools"


class WithLines(InFolder):
    def lines(self, corpus, **options):
        path = self.folder / "lines"
        self.vectors = w2v_fast.train(corpus, save_lines=path, min_count=1, **SMALL | options)
        return [line.split("\t") for line in path.read_text().splitlines()]


class Frames(WithLines):
    def test_every_holder_of_text_gives_the_same_lines(self):
        holes = [None, *TEXTS[:1000], None, "", *TEXTS[1000:]]
        frame = pd.DataFrame({"id": range(len(holes)), "Text": holes})
        table = pa.table({"id": frame.id, "body": holes})
        nested = pa.table({"post": [{"text": text} for text in ["skipped", *holes]] + [None]})
        for corpus, options in [
            (frame, {}),
            (frame.assign(mixed=[1, "a", 2.5] + [None] * 2000), {"column": "text"}),
            (frame["Text"], {}),
            (frame["Text"].astype(object), {}),
            (frame["Text"].astype("string[python]"), {}),
            (frame["Text"].astype("category"), {}),
            (pl.from_pandas(frame), {}),
            (pl.Series(holes), {}),
            (pl.Series(holes, dtype=pl.Categorical), {}),
            (pl.Series(SENTENCES), {}),
            (pd.Series(SENTENCES), {}),
            (table, {"column": 2}),
            (table.to_reader(max_chunksize=7), {}),
            (nested.slice(1), {"column": "post.text"}),
            (pa.array(["skipped", *holes], pa.large_string()).slice(1), {}),
            (pa.array([["x"], *SENTENCES], pa.list_view(pa.string())).slice(1), {}),
            (pa.array(SENTENCES[:1] + SENTENCES, pa.list_(pa.string(), 10)).slice(1), {}),
            (iter(holes), {}),
            (np.array(TEXTS), {}),
            (None, {"texts": holes}),
            (None, {"texts": "\n".join(TEXTS)}),
        ]:
            with self.subTest(type(corpus).__name__):
                self.assertTrue(self.lines(corpus, **options) == SENTENCES)

    def test_a_log_gives_the_lines_of_pandas_with_any_type_of_time(self):
        draw = random.Random(1).randrange
        frame = pd.DataFrame(
            [(draw(40) or None, 2000001 + draw(50), draw(300)) for _ in range(5000)],
            columns=["user", "item", "time"],
        )
        groups = frame.sort_values("time", kind="stable").groupby("user").item.agg(list)
        expected = [list(map(str, groups[user])) for user in frame.user.dropna().unique()]
        times = datetime(1969, 6, 1) + frame.time * timedelta(days=1)
        for log in (
            frame,
            frame.assign(time=frame.time / 7, item=frame.item.astype(float)),
            frame.assign(time=times),
            frame.assign(time=times.dt.tz_localize("Asia/Tokyo")).set_index("time"),
            frame.assign(time=times.dt.date, item=frame.item.map(Decimal)),
            pl.from_pandas(frame.assign(time=times.dt.strftime("%d.%m.%Y"))),
        ):
            self.assertTrue(self.lines(log, **LOG) == expected)
            self.assertEqual(sorted(self.vectors), list(range(2000001, 2000051)))

    def test_a_gap_can_be_a_timedelta(self):
        user = pa.array([uuid.uuid4().bytes] * 4, pa.uuid())
        times = pa.array([0, 60, 121, 122], pa.timestamp("s"))
        log = pa.table({"user": user, "item": list("abcd"), "time": times})
        self.assertEqual(self.lines(log, gap=timedelta(minutes=1), **LOG), [["a", "b"], ["c", "d"]])

    def test_mistakes_are_named_in_pythons_words(self):
        frame = pd.DataFrame({"user": ["a", "b"], "item": ["x", "y"], "time": ["1", "soon"]})
        for corpus, options, message in [
            (frame, {}, "so column must say .* 'user', 'item', 'time'"),
            (frame, {"column": "item"}, "add group_by"),
            (frame, LOG, "row 2: order_by needs a number"),
            (frame, LOG | {"group_by": "who"}, "no column 'who' for group_by"),
            (pa.table({"text": [[[1]]]}), {}, "flat lists"),
            (SENTENCES, {"column": "a"}, "for files and data frames"),
        ]:
            with self.assertRaisesRegex(ValueError, message):
                w2v_fast.train(corpus, min_count=1, **SMALL | options)

    @unittest.skipUnless(SHARED.exists(), "it needs the shared data")
    def test_the_retail_log_gives_the_lines_of_pandas(self):
        path = SHARED / "data/logs/online-retail.csv.zst"
        frame = pd.read_csv(pa.input_stream(path), parse_dates=["InvoiceDate"])
        by_customer = frame.sort_values("InvoiceDate", kind="stable").groupby(
            "CustomerID", sort=False
        )
        expected = by_customer.StockCode.agg(list).tolist()
        log = {"column": "StockCode", "group_by": "CustomerID", "order_by": "InvoiceDate"}
        for corpus in path, frame:
            self.assertTrue(self.lines(corpus, **log) == expected)


class Parquet(WithLines):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "part-0"
        rows = pa.table({"id": range(2000), "tokens": SENTENCES, "text": TEXTS})
        pq.write_table(rows, self.path, row_group_size=300)

    def test_the_module_and_its_command_read_it_packed_or_not(self):
        packed = self.folder / "t.parquet.gz"
        packed.write_bytes(gzip.compress(self.path.read_bytes()))
        self.assertTrue(self.lines([self.path, packed], column="tokens") == 2 * SENTENCES)
        lines = w2v("-input", self.path, "-save-lines", "-", "-save-vocab", self.folder / "words")
        self.assertEqual(lines.split(), " ".join(TEXTS).split())

    def test_a_damaged_file_is_named(self):
        self.path.write_bytes(self.path.read_bytes()[:-9])
        self.assertRaisesRegex(ValueError, "cannot read .*part-0", self.lines, self.path)

    def test_without_pyarrow_the_error_names_the_extra(self):
        code = "import sys, w2v_fast; sys.modules['pyarrow'] = None; w2v_fast.train(sys.argv[1])"
        ended = subprocess.run(
            [sys.executable, "-c", code, self.path], capture_output=True, text=True
        )
        self.assertIn("pip install 'w2v-fast[parquet]'", ended.stderr)


class RawText(InFolder):
    def test_tokenize_splits_as_training_does(self):
        text = "Die Straße—don\u2019t\u00a0stop! 3.14 </s> 単語を分ける\nend"
        for rule in "spaces", "words":
            trained = w2v_fast.train(
                texts=[text], tokenize=rule, min_count=1, save_lines=self.folder / "l", **SMALL
            )
            words = (self.folder / "l").read_text().split()
            self.assertEqual(w2v_fast.tokenize(text, rule), words)
            self.assertEqual(trained.tokenize(text), words)
        self.assertEqual(words[:4], ["die", "strasse", "don't", "stop"])

    def test_a_model_applies_its_tokenizer_and_phrases_to_queries(self):
        texts = [text.replace("t0_0", "Straße").replace("t0_1", "New York") for text in TEXTS]
        phrases = self.write("phrases", [["new", "york"]])
        trained = w2v_fast.train(texts=texts, tokenize="words", read_phrases=phrases, **SMALL)
        trained.save(self.folder / "m.model")
        for model in trained, w2v_fast.load(self.folder / "m.model"):
            np.testing.assert_array_equal(model["Straße"], model["strasse"])
            self.assertEqual(model.most_similar("New York"), model.most_similar("new_york"))
            self.assertEqual(
                model.tokenize("In New York, new\nYork"), ["in", "new_york", "new", "york"]
            )
            self.assertNotIn("Straße t1_1", model)
        more = trained.train(pd.Series(["NEW YORK Straße"] * 5), debug=0)
        self.assertEqual(more.counts.sum() - trained.counts.sum(), 10)

    def test_validate_and_init_take_any_corpus_and_vectors(self):
        losses = []
        for held_out in (
            self.write("h", SENTENCES),
            [self.folder / "h"],
            SENTENCES,
            pd.Series(TEXTS),
        ):
            first = w2v_fast.train(
                SENTENCES, validate=held_out, on_epoch=losses.append, iter=1, **SMALL
            )
        self.assertEqual(
            {progress.validation_loss for progress in losses}, {losses[0].validation_loss}
        )
        self.assertGreater(losses[0].validation_loss, 0)
        np.testing.assert_array_equal(
            w2v_fast.train(SENTENCES, init=first, **SMALL).vectors,
            first.train(SENTENCES, **SMALL).vectors,
        )

    def test_every_option_is_in_the_signature_and_the_help(self):
        listed = run(sys.executable, TOOLS / "python_options.py", stdin=w2v("-help"))
        module = Path(w2v_fast.__file__).with_name("_options.py")
        self.assertEqual(module.read_text(), listed, "tools/update-docs rewrites it")
        for function in w2v_fast.train, w2v_fast.Vectors.train:
            self.assertIn("group_by", inspect.signature(function).parameters)
            self.assertIn("min_count: drop words", function.__doc__)


class Guides(InFolder):
    def test_the_guides_run_as_they_stand(self):
        programs = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}
        for name, parts in {
            "guides": ["Straße\n", "['barley', 'grows']", "green tea\tteapot\n", "teapot"],
            "graphs": ["  red", "[("],
            "documents": ["  meal", "[('meal"],
        }.items():
            page = (TOOLS.parent / f"docs/{name}.md").read_text()
            blocks = re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL)
            for (kind, code), part in zip(blocks, parts, strict=True):
                printed = subprocess.check_output(
                    [*programs[kind], code], cwd=self.folder, text=True, stderr=subprocess.DEVNULL
                )
                self.assertIn(part, printed)
