"""Reads `w2v-fast -help` on standard input, and prints the module that lists Python's options."""

import json
import re
import sys

# A flag's two lines: its name and help, then any other name and what it takes.
FLAG = re.compile(r"^  -([\w-]+) +(.*)\n  (?:-([\w-]+))? +(.*)$", re.MULTILINE)
# These are parameters of their own, or are the first argument.
LEFT_OUT = ("init", "validate", "train", "graph")

TYPES = {
    "a path": "Path",
    "one or more paths": "Path",
    "0 or 1": "bool | int",
    "needs no value": "bool | int",
    "a whole number": "int",
    "a number": "float",
    "a name, a dotted path": "str | int",
    "a time": "str | float | timedelta",
    "a ": "str",
}

HEAD = '''"""The options of training. tools/update-docs writes this from the command's own table."""

# ruff: noqa: E501
# fmt: off

from datetime import timedelta
from typing import Annotated, Literal, TypedDict

from ._arguments import Path


class Options(TypedDict, total=False):'''


def type_of(takes: str) -> str:
    for start, kind in TYPES.items():
        if takes.startswith(start):
            return kind
    return f"Literal{json.dumps(re.split(', | or ', takes.partition(';')[0]))}"


def in_pythons_words(text: str) -> str:
    text = re.sub(r"(?<!\S)-([a-z][a-z-]+)", lambda flag: flag[1].replace("-", "_"), text)
    return text.replace("needs no value", "0 or 1").replace(" *", ", for the default loss")


def main() -> None:
    print(HEAD)
    for name, text, alias, takes in FLAG.findall(sys.stdin.read()):
        for flag, meaning in (name, f"{text} ({takes})"), (alias, f"the same as -{name}"):
            if flag and flag not in LEFT_OUT:
                kind = (
                    f"Annotated[{type_of(takes)} | None, {json.dumps(in_pythons_words(meaning))}]"
                )
                print(f"    {flag.replace('-', '_')}: {kind}")


if __name__ == "__main__":
    main()
