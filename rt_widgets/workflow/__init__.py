"""The rules of running a study. No widgets."""
