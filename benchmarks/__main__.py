"""Runs the named benchmarks, or all. Exits with 1 if one misses its target."""

import importlib
import sys

NAMES = ["agreement", "saving", "team", "reading", "judging", "keypress", "scorer"]

met = [importlib.import_module(f"benchmarks.{name}").run() for name in sys.argv[1:] or NAMES]
sys.exit(not all(met))
