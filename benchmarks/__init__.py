"""Measurements of Heed. `python -m benchmarks --help` lists them."""
