"""The analyses of Ganguli et al. 2022, all from one table with a row per attack."""
