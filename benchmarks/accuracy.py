"""`python -m benchmarks.accuracy` measures the default classifier on the real data, through the commands.

Ten-fold figures are means over the seeds 0 to 9. It takes about five minutes of processor time.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import petilla, real_data
from petilla import runs
from petilla.studies import open_study

TEN_BY_TEN = ("--folds", 10, "--repeats", 10)
FAMILIES = ("--target", "RNA family", "--classes", "Pvalb,Sst,Vip,Lamp5", *TEN_BY_TEN)
TASKS = [
    *((f"gardener F{n}", "gardener", ("--target", f"F{n}", "--with", "layer", "--folds", "loo")) for n in range(1, 6)),
    ("markram, 7 types", "markram", ("--target", "type", "--with", "layer", *TEN_BY_TEN)),
    ("patchseq, physiology", "patchseq", (*FAMILIES, "--using", "ephys")),
    ("patchseq, both", "patchseq", (*FAMILIES, "--using", "ephys,morph")),
]
SHOWN = ("accuracy", "low", "high", "balanced_accuracy", "calibration_error", "median_model", "median_expert")


def build(folder: Path) -> None:
    gardener, markram, patchseq = (real_data() / name for name in ("gardener", "markram", "patchseq"))
    study = folder / "gardener.duckdb"
    petilla("import", "ratings", study, gardener / "annotations.csv", "--scheme", "gardener", "--finished-only")
    petilla("import", "cells", study, gardener / "metadata.csv", "--id", "neuron", "--alias", "neuromorpho.name")
    petilla("import", "morphologies", study, gardener / "reconstructions.zip")
    petilla("import", "cells", folder / "markram.duckdb", markram / "cells.csv")
    petilla("import", "morphologies", folder / "markram.duckdb", markram / "reconstructions.zip")
    study = folder / "patchseq.duckdb"
    petilla("import", "cells", study, patchseq / "m1_patchseq_meta_data.csv", "--id", "Cell")
    for source in ("ephys", "morph"):
        table = patchseq / f"m1_patchseq_{source}_features.csv"
        petilla("import", "measurements", study, table, "--source", source, "--id", "cell id")


def main() -> None:
    with TemporaryDirectory() as scratch:
        build(Path(scratch))
        print(f"| data | cells | {' | '.join(SHOWN)} | panel_rank |\n|---|{'--:|' * (len(SHOWN) + 2)}")
        for name, stem, options in TASKS:
            path = Path(scratch, f"{stem}.duckdb")
            petilla("classify", path, *options)
            row = runs.stored(open_study(path))[0].table("classification_scores").row(0, named=True)
            figures = ["" if row[column] is None else f"{row[column]:.3f}" for column in SHOWN]
            rank = f"{row['panel_rank']} of {row['experts'] + 1}" if row["experts"] else ""
            print(f"| {name} | {row['cells']} | {' | '.join(figures)} | {rank} |", flush=True)


if __name__ == "__main__":
    main()
