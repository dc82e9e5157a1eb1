"""The w2v-fast command that pip installs. It runs in Python so that pyarrow can read Parquet."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # The command expects the signals as the shell left them.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.command([os.fsencode(word) for word in sys.argv[1:]])
