"""Reading reconstructions, against navis and NeuroM; and a whole import, against navis measuring the same files."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Comparison, best_of, peer, petilla, real_data
from data.morphology.formats import read_tracing

SAMPLE = 40
ASC = ("bbp-sdk-export", "dendrites-only-spines", "region-contours", "soma-contour-spines-markers")


def _seconds_a_file(files: list[Path]) -> float:
    return best_of(lambda: [read_tracing(file.read_bytes(), file.suffix) for file in files]) / len(files)


def compare() -> Iterator[Comparison]:
    with TemporaryDirectory() as scratch, zipfile.ZipFile(real_data() / "markram" / "reconstructions.zip") as archive:
        folder = Path(scratch, "cells")
        archive.extractall(folder)
        every = sorted(folder.glob("*.swc"))
        swc, asc = every[:: len(every) // SAMPLE], [real_data() / "awkward" / f"{name}.asc" for name in ASC]
        peers, seconds = peer("reconstructions", *swc, *asc), _seconds_a_file(swc)
        yield Comparison("Read and repair an SWC file", "navis read_swc", seconds, peers["navis"])
        yield Comparison("Read and repair an SWC file", "NeuroM load_morphology", seconds, peers[".swc"])
        yield Comparison("Read and repair an ASC file", "NeuroM load_morphology", _seconds_a_file(asc), peers[".asc"])

        navis_seconds = peer("morphometrics", "navis", *swc) / len(swc)
        for copies in (1, 3):
            for copy in range(1, copies):
                for file in every:
                    file.with_stem(f"{copy}-{file.stem}").symlink_to(file)
            usage = petilla("import", "morphologies", Path(scratch, f"{copies}.duckdb"), folder)
            count = copies * len(every)
            yield Comparison(
                f"Import {count:,} cells: start, read, check, measure and store, on all cores",
                "navis on one core: read_swc, segment_analysis, sholl_analysis, scaled from a sample",
                usage.seconds,
                navis_seconds * count,
                megabytes=usage.megabytes,
            )
