"""The commands behind docs/benchmarks.md."""

import os

# As in start.py. Otherwise every kernel compiles the libraries again, and that is what gets timed.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
