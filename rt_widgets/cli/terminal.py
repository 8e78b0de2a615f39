"""Printing. Names and ids come from files, and must not be able to steer a terminal."""

import re
import sys
from typing import TextIO

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: object) -> None:
    _write(text, sys.stdout)


def complain(text: object) -> None:
    _write(text, sys.stderr)


def _write(text: object, stream: TextIO) -> None:
    shown = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
    encoding = stream.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
