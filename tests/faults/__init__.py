"""Tests that run in a short form, or at full length under `python run.py faults`."""

import os

FULL = os.environ.get("RT_WIDGETS_FAULTS") == "full"
