"""These tests run against an installed w2v-fast: its module, and its command on the PATH."""

import contextlib
import random
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"


def run(*command, stdin=None):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, input=stdin
    ).stdout


def w2v(*arguments, stdin=None):
    return run("w2v-fast", *arguments, stdin=stdin)


def topic_sentences(lines=2000, topics=5, words=10):
    """Each sentence draws on the words of one topic, named t<topic>_<number>."""
    draw = random.Random(1).randrange
    return [[f"t{line % topics}_{draw(words)}" for _ in range(10)] for line in range(lines)]


SENTENCES = topic_sentences()
SMALL = {"size": 12, "sample": 0, "threads": 1, "debug": 0}


@contextlib.contextmanager
def every_moment(handler):
    """Calls `handler` from a signal that keeps coming."""
    earlier = signal.signal(signal.SIGALRM, lambda *_: handler())
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


@contextlib.contextmanager
def limited(kind, limit):
    """Lowers one of this process's resource limits."""
    earlier = resource.getrlimit(kind)
    resource.setrlimit(kind, (limit, earlier[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, earlier)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, lines):
        path = self.folder / name
        path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
        return path
