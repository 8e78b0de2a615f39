"""One JSON object per line, plain or gzipped."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from rt_widgets.core.errors import StudyError
from rt_widgets.core.text import TypedFloat

_DECODER = json.JSONDecoder(parse_float=TypedFloat)


def records(path: Path) -> Iterator[tuple[str, object]]:
    """Each line's place and value. Empty lines are passed over."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip():
                    place = f"{path}, line {number}"
                    yield place, _parse(line, place)
    except FileNotFoundError:
        raise StudyError(f"There is no file {path.absolute()}. Check the path.") from None
    except UnicodeDecodeError:
        raise StudyError(f"{path} is not UTF-8 text. Save it as JSONL in UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise StudyError(f"{path} cannot be read: {error}. Check the path and the file.") from None


def _parse(line: str, place: str) -> object:
    try:
        return _DECODER.decode(line)
    except json.JSONDecodeError as error:
        problem = f"{error.msg}: column {error.pos + 1}"
    except (ValueError, RecursionError):
        problem = "a number is too long, or the nesting too deep"
    raise StudyError(f"{place} is not valid JSON ({problem}). Put one whole object on each line.")
