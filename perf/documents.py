"""Times the training and inference of documents beside gensim's Doc2Vec."""

import argparse
import sys
import tempfile
from itertools import islice
from pathlib import Path

from processes import compare, ours

TRAIN = """
import sys, gensim
path, dm, alpha, epochs = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])
options = {"dm": dm, "alpha": alpha, "epochs": epochs, "min_count": 2, "sample": 0, "workers": 2}
gensim.models.Doc2Vec(corpus_file=path, **options).save("gensim.model")
"""
INFER = """
import gensim
model = gensim.models.Doc2Vec.load("gensim.model")
for line in open("new.txt"):
    model.infer_vector(line.split(), epochs=20)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a document on each line")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--inferred", type=int, default=5000, help="so many of the first lines")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    corpus = given.corpus.resolve()
    with tempfile.TemporaryDirectory() as name, corpus.open() as lines:
        folder = Path(name)
        (folder / "new.txt").write_text("".join(islice(lines, given.inferred)))
        for dm, (model, alpha) in enumerate([("dbow", 0.025), ("dm", 0.05)]):
            train = ours(
                "-input",
                corpus,
                "-documents",
                model,
                "-iter",
                given.epochs,
                "-min-count",
                2,
                "-sample",
                0,
                "-document-output",
                "ours.ckpt",
            )
            peer = [sys.executable, "-c", TRAIN, corpus, dm, alpha, given.epochs]
            compare({f"{model}: training": train, "gensim": peer}, folder, given.rounds)
            command, *flags = ours("-input", "new.txt", "-iter", 20, "-output", "new.npy")
            infer = [command, "infer", "ours.ckpt", *flags]
            compare(
                {f"{model}: inference": infer, "gensim": [sys.executable, "-c", INFER]},
                folder,
                given.rounds,
            )


if __name__ == "__main__":
    main()
