"""`python -m benchmarks [NAME…]` runs the side-by-side benchmarks and prints one table."""

import sys
from importlib import import_module

from benchmarks.harness import print_comparisons

NAMES = (
    "agreement",
    "reconstructions",
    "morphometrics",
    "grid",
    "recordings",
    "networks",
    "similarity",
    "interfaces",
    "scale",
)

if __name__ == "__main__":
    modules = [import_module(f"benchmarks.{name}") for name in sys.argv[1:] or NAMES]
    print_comparisons(row for module in modules for row in module.compare())
