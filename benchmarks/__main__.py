"""Runs the named benchmarks, or all, and rewrites their rows in docs/performance.md.

Exits with 1 if one misses its target.
"""

import importlib
import sys

from benchmarks.table import rewrite

NAMES = [
    "keypress",
    "reopening",
    "team",
    "importing",
    "saving",
    "agreement",
    "reading",
    "judging",
    "scorer",
]


def main(names: list[str]) -> int | str:
    if unknown := sorted(set(names) - set(NAMES)):
        return f"There is no benchmark {unknown[0]!r}. Choose from {', '.join(NAMES)}."
    missed = False
    for name in names or NAMES:
        results = []
        for result in importlib.import_module(f"benchmarks.{name}").run():
            print(result.row(name), flush=True)
            results.append(result)
        rewrite(name, results, NAMES)
        missed |= any(result.missed for result in results)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
