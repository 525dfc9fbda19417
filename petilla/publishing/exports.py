"""A study as a folder of tidy tables, and a study made again from such a folder."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from data.errors import InputError
from data.schemes import read_scheme, to_toml
from data.sources import MAX_UNPACKED_BYTES, MB
from data.tables.reading import SIMULATED
from petilla import __version__
from petilla.contents.measurements import default_sources, load_measurements
from petilla.contents.ratings import load_scheme, save_scheme
from petilla.imports.cells import plan_cells
from petilla.imports.ratings import plan_ratings
from petilla.imports.record import ImportRecord
from petilla.publishing.spreadsheets import marked, save_table
from petilla.publishing.takeaways import EXPORT_MARK
from petilla.studies import is_simulated, open_study
from petilla.work import progress
from queries.statements import append
from queries.study import Study

# Tables of imports that the tidy tables stand in for, and tables of no import that are kept as they are.
_TOLD_TIDILY = (
    "main.imports",
    "main.import_cells",
    "main.attribute_history",
    "main.rating_history",
)
_ALSO_STORED = ("main.measures", "main.measure_sets", "main.data_credits")
_ROWS_AT_ONCE = {
    "bulk.points": 2_000_000,
    "bulk.sweep_samples": 500,
    "bulk.images": 50,
    "main.measurement_vectors": 4000,
}

_README = """{name}, exported by Petilla {version}.{warning}

cells            a row per cell, with its attributes
ratings          a row per answer, under scheme.toml; vote_counts and majority_labels follow from it
measurements/    a row per cell for each source; `measures` gives units and definitions
results/         the current runs' tables, keyed by the column `run` of `runs`
stored/          reconstructions, recordings, images and their measurements, exactly as the study holds them

{mark} NEW.duckdb FOLDER
{credits}
"""


def _cells(study: Study) -> pl.DataFrame:
    cells, attributes = study.read("cells.all")["cell"], study.read("cells.attributes")
    columns = {
        name: cells.replace_strict(rows["cell"], rows["value"], default=None)
        for (name,), rows in attributes.group_by("name", maintain_order=True)
    }
    return pl.DataFrame(
        {"cell": cells}
        | {f"{name} (attribute)" if name.lower() == "cell" else name: values for name, values in columns.items()}
    )


def _tidy_tables(study: Study) -> Iterator[tuple[str, pl.DataFrame]]:
    yield "cells", _cells(study)
    yield "ratings", study.read("exports.ratings")
    yield "vote_counts", study.read("exports.votes")
    yield "majority_labels", study.read("exports.majorities")
    yield "measures", study.read("exports.measures")
    names: set[str] = set()
    for source in default_sources(study):
        cells, measures, values, _ = load_measurements(study, [source])
        name = re.sub(r"[^\w-]", "_", source)
        names.add(name := name + f"-{len(names)}" * (name in names))
        table = pl.DataFrame(values, measures["measure"].to_list(), orient="row").fill_nan(None)
        yield (
            f"measurements/{name}",
            table.insert_column(0, pl.Series("cell id" if "cell" in table.columns else "cell", cells)),
        )
    runs = study.read("runs.all").filter(~pl.col("is_stale")).sort("run")
    yield "runs", runs
    for table_name in study.read("exports.result_tables").to_series() if runs.height else ():
        yield f"results/{table_name}", study.read("exports.results", table=table_name, runs=runs["run"].to_list())


def _stored_names(study: Study) -> list[str]:
    current = [name for name in study.read("imports.tables")["name"] if not name.startswith("bulk.earlier_")]
    return [*(name for name in current if name not in _TOLD_TIDILY), *_ALSO_STORED]


def _stored_tables(study: Study) -> Iterator[tuple[str, pl.DataFrame]]:
    for table in _stored_names(study):
        step = _ROWS_AT_ONCE.get(table, 100_000)
        for part, first in enumerate(range(0, study.read("exports.last_row", table=table).item() + 1, step)):
            yield (
                f"stored/{table}/{part:05}",
                study.read("exports.rows", table=table, first=first, last=first + step - 1),
            )


def export_study(study: Study, folder: Path, suffix: str) -> list[str]:
    """Write the study into the new or empty `folder`, whole or not at all, and list the files."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose a new one, so that nothing is overwritten.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    simulated = is_simulated(study)
    with TemporaryDirectory(dir=folder.parent, prefix=".petilla-") as scratch:
        draft = Path(scratch, "export")
        draft.mkdir()
        for tables, ending in ((_tidy_tables(study), suffix), (_stored_tables(study), "parquet")):
            for name, frame in progress.track(tables, "Tables"):
                if frame.height:
                    save_table(marked(frame, simulated), draft / f"{name}.{ending}")
        if scheme := load_scheme(study):
            (draft / "scheme.toml").write_text(to_toml(scheme), encoding="utf-8")
        citations = study.read("study.credits")["citation"].to_list()
        notes = _README.format(
            name=study.name,
            version=__version__,
            mark=EXPORT_MARK,
            warning=" SIMULATED DATA: do not cite these results." * simulated,
            credits="\n".join(["\nCite for these data:", *citations]) if citations else "",
        )
        (draft / "README.txt").write_text(notes, encoding="utf-8")
        files = sorted(file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file())
        for entry in draft.iterdir() if folder.exists() else ():
            entry.rename(folder / entry.name)
        if not folder.exists():
            draft.rename(folder)
    return files


def _restore_stored(study: Study, folder: Path) -> None:
    record = ImportRecord("export", folder.name, is_simulated=is_simulated(study))
    parts = [
        (table, file) for table in _stored_names(study) for file in sorted(folder.glob(f"stored/{table}/*.parquet"))
    ]
    for table, file in progress.track(parts, "Stored tables"):
        try:
            rows = pl.read_parquet(file.read_bytes()).drop(SIMULATED, strict=False)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{file} is damaged. Export the study again.") from error
        if "import_id" in rows.columns:
            rows = rows.with_columns(import_id=pl.lit(record.id))
        study.write(record.register({cell: cell for cell in rows.get_column("cell", default=[])}), append(table, rows))


def _unpacked(packed: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(packed) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{packed.name} unpacks to over {MAX_UNPACKED_BYTES // MB:,} MB. Unpack it yourself.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{packed.name} is not a ZIP that can be read ({error}).") from error
    return next((readme.parent for readme in sorted(folder.glob("*/README.txt"))), folder)


def import_export(path: Path, export: Path) -> Study:
    """Make the new study `path` from an exported folder, or its ZIP. Analyses then give the same results."""
    if path.exists():
        raise InputError(f"{path.name} exists. An export is imported into a new study.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".petilla-") as scratch:
        folder = export if export.is_dir() else _unpacked(export, Path(scratch, "unpacked", export.stem))
        tables = {file.stem: file for file in folder.glob("*") if file.suffix in (".csv", ".parquet", ".xlsx")}
        if "cells" not in tables or not (folder / "README.txt").exists():
            raise InputError(f"{export.name} is not a folder that `petilla export` wrote, or a ZIP of one.")
        draft = Path(scratch, path.name)
        plan_cells(draft, tables["cells"].name, tables["cells"].read_bytes()).apply()
        if (folder / "scheme.toml").exists():
            open_study(draft).write(*save_scheme(read_scheme(str(folder / "scheme.toml"))))
        if "ratings" in tables:
            plan_ratings(draft, tables["ratings"].name, tables["ratings"].read_bytes()).apply()
        _restore_stored(open_study(draft), folder)
        draft.rename(path)
    return open_study(path)
