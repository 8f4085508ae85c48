"""`python -m tests.benchmarks [PART...]` prints the tables of docs/speed.md."""

import sys
from importlib import import_module

PARTS = ("algebra", "commands", "growth", "simulation")

for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}\n", *import_module(f"tests.benchmarks.{part}").run(), sep="\n", flush=True)
