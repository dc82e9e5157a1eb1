"""Where a run's messages go."""

import shutil
import sys
import warnings
from contextlib import suppress

NOTEBOOK_COLUMNS = 105


class Console:
    def write(self, text: str) -> None:
        # A closed or missing stream must not cost a run.
        with suppress(OSError, ValueError, AttributeError):
            sys.stderr.write(text)
            sys.stderr.flush()

    def warn(self, text: str) -> None:
        warnings.warn(text, RuntimeWarning, stacklevel=4)

    def columns(self) -> int:
        """The width of a line that can be redrawn, or 0."""
        if type(sys.stderr).__module__.startswith("ipykernel"):
            return NOTEBOOK_COLUMNS
        with suppress(ValueError, AttributeError):
            return shutil.get_terminal_size().columns if sys.stderr.isatty() else 0
        return 0
