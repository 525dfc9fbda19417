"""Seconds a file that navis and NeuroM take to read the files given."""

import json
import sys
import time
from collections.abc import Callable

import morphio
import navis
import neurom


def seconds_a_file(read: Callable[[str], object], suffix: str) -> float:
    """The best of three passes, over the files that the reader accepts."""
    times: dict[str, float] = {}
    for file in [name for name in sys.argv[1:] if name.endswith(suffix)] * 3:
        start = time.perf_counter()
        try:
            read(file)
        except morphio.MorphioError:
            continue
        times[file] = min(times.get(file, float("inf")), time.perf_counter() - start)
    return sum(times.values()) / len(times)


morphio.set_maximum_warnings(0)
timings = {suffix: seconds_a_file(neurom.load_morphology, suffix) for suffix in (".swc", ".asc")}
print(json.dumps(timings | {"navis": seconds_a_file(navis.read_swc, ".swc")}))
