"""Reads what users bring: items and rubrics. One module per format."""
