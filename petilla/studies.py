"""Finding and opening studies."""

import os
import re
from pathlib import Path

import polars as pl

from data.errors import InputError
from petilla.analyses import ANALYSES
from queries.statements import Call
from queries.study import Study


def revisions(study: Study) -> dict[str, int]:
    """The revision of each kind of input. A kind that the study never had is absent, and counts as 0."""
    return dict(study.read("study.revisions").iter_rows())


def open_study(path: Path, *, create: bool = False) -> Study:
    """Open a study and tell it this version's algorithms, so that runs made by other ones show as stale."""
    with Study(path).reading():
        study = Study.open(path, create=create)
        known = revisions(study)
    current = {f"algorithm:{name}": analysis.version for name, analysis in ANALYSES.items()}
    changed = [(kind, version) for kind, version in current.items() if known.get(kind, version) != version]
    if changed:
        study.write(Call("runs.set_revisions", rows=pl.DataFrame(changed, ["input", "revision"], orient="row")))
    return study


def settings(study: Study) -> dict[str, str]:
    return dict(study.read("study.settings").iter_rows())


def studies_folder() -> Path:
    return Path(os.environ.get("PETILLA_STUDIES", "studies")).resolve()


def list_studies() -> dict[str, Path]:
    """The studies that the dashboard offers, by name: the one given to `petilla serve`, or those in the folder."""
    if served := os.environ.get("PETILLA_STUDY"):
        return {Path(served).stem: Path(served)}
    paths = sorted(studies_folder().glob("*.duckdb"))
    return {path.stem: path for path in paths if not path.name.endswith(".readonly.duckdb")}


def new_study(name: str) -> Study:
    """An empty study in the folder."""
    if not re.fullmatch(r"\w[\w ,()+-]{0,79}", name := name.strip()):
        raise InputError("Give the study a name of up to 80 letters, digits, spaces and hyphens.")
    path = studies_folder() / f"{name}.duckdb"
    if path.exists():
        raise InputError(f"There is a study called {name} already.")
    return open_study(path, create=True)


def is_simulated(study: Study) -> bool:
    """Whether any of the study's data were generated rather than observed."""
    return bool(study.read("study.is_simulated").item())
