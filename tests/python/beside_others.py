"""Trains with the wheel beside other C++ extensions, in each order of import.

usage: beside_others.py CORPUS
"""

import ctypes
import importlib
import subprocess
import sys
from pathlib import Path

# conda's Python would load its own, newer library.
SYSTEM_LIBRARY = next(Path("/usr").glob("lib*/**/libstdc++.so.6"))


def check_alone(corpus):
    import w2v_fast

    assert len(w2v_fast.train(corpus, tokenize="words", sample=0, debug=0)) == 8
    loaded = Path("/proc/self/maps").read_text()
    assert "w2v_fast.libs/libw2v_stdc++" in loaded
    others = {line.split()[-1] for line in loaded.splitlines() if "/libstdc++" in line}
    assert others <= {str(SYSTEM_LIBRARY.resolve())}, others


def check_beside(corpus, names):
    for name in names:
        importlib.import_module(name)
    import gensim
    import pyarrow
    import pyarrow.compute

    import w2v_fast

    lines = Path(corpus).read_text().splitlines()
    table = pyarrow.table({"text": lines})
    assert len(w2v_fast.train(table, tokenize="words", sample=0, debug=0)) == 8
    assert len(gensim.models.Word2Vec([line.split() for line in lines], epochs=1).wv) == 8
    # These use the C++ library's streams and locales.
    assert "1.5" in str(pyarrow.array([1.5]))
    assert pyarrow.compute.strftime(pyarrow.array([0], "timestamp[s]"), "%Y")[0].as_py() == "1970"


if __name__ == "__main__":
    corpus, *order = sys.argv[1:]
    if not order:
        for order in ("local", "global", "w2v_fast pyarrow gensim", "pyarrow gensim w2v_fast"):
            subprocess.run([sys.executable, __file__, corpus, *order.split()], check=True)
    elif len(order) == 1:
        # PyTorch loads the C++ library globally.
        mode = ctypes.RTLD_GLOBAL if order == ["global"] else ctypes.RTLD_LOCAL
        ctypes.CDLL(str(SYSTEM_LIBRARY), mode)
        check_alone(corpus)
    else:
        check_beside(corpus, order)
