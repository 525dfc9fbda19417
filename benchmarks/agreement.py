"""`petilla agreement` on the gardener study, from start to exit, against the paper's battery looped over peers."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Comparison, peer, petilla, real_data

REPEATS = 3


def compare() -> Iterator[Comparison]:
    ratings = real_data() / "gardener" / "annotations.csv"
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "gardener.duckdb"
        petilla("import", "ratings", study, ratings, "--scheme", "gardener", "--finished-only")
        # A fresh copy each time, so that no stored run is reused.
        copies = (shutil.copy(study, study.with_stem(f"copy-{repeat}")) for repeat in range(REPEATS))
        best = min(petilla("agreement", copy) for copy in copies)
    yield Comparison(
        "Agreement battery of the gardener study, whole command",
        "statsmodels and scikit-learn (one case in ten, scaled)",
        best.seconds,
        sum(peer("agreement", ratings).values()),
        target=30,
        megabytes=best.megabytes,
    )
