"""Times tables beside plain text, and event logs beside pandas with gensim, and DuckDB."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from processes import Command, compare, ours

PANDAS_AND_GENSIM = """
import sys, gensim, pandas, pyarrow
path, item, user, when = sys.argv[1:]
log = pandas.read_csv(pyarrow.input_stream(path), usecols=[item, user, when], dtype={item: str})
lines = log.sort_values(when, kind="stable").groupby(user)[item].agg(list).tolist()
gensim.models.Word2Vec(lines, sg=1, workers=2).wv.save("vectors")
"""
# Sorting the rows is far quicker than building a list for each group, and leaves less to do.
DUCKDB = """
import sys, duckdb
duckdb.sql("set threads = 2; set enable_progress_bar = false")
duckdb.sql(f"copy (select user, item from '{sys.argv[1]}' order by user, time) to 'sorted.csv'")
"""


def text_commands(corpus: Path, folder: Path) -> dict[str, Command]:
    lines = [line for line in corpus.read_bytes().decode().split("\n") if line.strip()]
    frame = pd.DataFrame({"id": range(len(lines)), "title": "A title", "text": lines})
    frame.to_csv(folder / "t.csv", index=False)
    with (folder / "t.jsonl").open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in frame.to_dict("records"))
    inputs = {"Plain text": corpus, "CSV": "t.csv", "JSON Lines": "t.jsonl"}
    return {name: ours("-input", path, "-save-vocab", "words") for name, path in inputs.items()}


def log_commands(path: Path, item: str, user: str, when: str) -> dict[str, Command]:
    flags = ["-input", path, "-column", item, "-group-by", user, "-order-by", when]
    return {
        "w2v-fast": ours(*flags, "-output", "v.npy"),
        "pandas and gensim": [sys.executable, "-c", PANDAS_AND_GENSIM, path, item, user, when],
    }


def write_log(path: Path, rows: int) -> None:
    """Users have 20 events on average, in no order, among a million items."""
    draw = np.random.default_rng(1)
    schema = pa.schema({"user": pa.int64(), "item": pa.int64(), "time": pa.timestamp("s")})
    with pyarrow.csv.CSVWriter(path, schema) as file:
        for done in range(0, rows, 10**6):
            size = min(10**6, rows - done)
            users = draw.integers(1 + rows // 20, size=size)
            items = (1e6 ** draw.random(size)).astype(np.int64)
            times = draw.integers(1_600_000_000, 1_700_000_000, size)
            file.write(pa.table([users, items, times], schema=schema))


def grouping_commands(rows: int, folder: Path) -> dict[str, Command]:
    write_log(folder / "log.csv", rows)
    flags = ["-input", "log.csv", "-column", "item", "-group-by", "user", "-order-by", "time"]
    return {
        "w2v-fast": ours(*flags, "-save-vocab", "words"),
        "DuckDB": [sys.executable, "-c", DUCKDB, "log.csv"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, help="count this text as it is, and in tables")
    parser.add_argument(
        "--log", nargs=4, metavar=("CSV", "ITEM", "USER", "TIME"), help="train on it"
    )
    parser.add_argument("--rows", type=int, help="group a generated log of so many rows")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if given.text:
            compare(text_commands(given.text.resolve(), folder), folder, given.rounds)
        if given.log:
            compare(
                log_commands(Path(given.log[0]).resolve(), *given.log[1:]), folder, given.rounds
            )
        if given.rows:
            compare(grouping_commands(given.rows, folder), folder, given.rounds)


if __name__ == "__main__":
    main()
