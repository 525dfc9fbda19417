"""A study as viewers and exports see it."""

from pathlib import Path
from typing import Any

import polars as pl

from queries.database import copy_path
from queries.disguise import RATER_COLUMNS, disguise
from queries.study import Study


def _revealed(value: Any, raters: dict[str, str]) -> Any:
    """An argument with its pseudonyms put back. Anything else, a real id included, names nobody."""
    if isinstance(value, pl.DataFrame):
        columns = [name for name in value.columns if name in RATER_COLUMNS]
        return value.with_columns(pl.col(columns).replace_strict(raters, default="", return_dtype=pl.String))
    if isinstance(value, list | tuple):
        return [_revealed(item, raters) for item in value]
    return None if value is None else raters.get(value, "")


class PseudonymousStudy(Study):
    """Reads give pseudonyms in the rater columns, and take them in arguments of those names or named `raters`."""

    def _pseudonyms(self) -> dict[str, str]:
        return dict(super().read("study.pseudonyms").iter_rows())

    def read(self, name: str, /, **arguments: Any) -> pl.DataFrame:
        naming = [
            key
            for key, value in arguments.items()
            if key in (*RATER_COLUMNS, "raters") or isinstance(value, pl.DataFrame)
        ]
        if naming:
            raters = {pseudonym: rater for rater, pseudonym in self._pseudonyms().items()}
            arguments |= {key: _revealed(arguments[key], raters) for key in naming}
        frame = super().read(name, **arguments)
        return frame if set(frame.columns).isdisjoint(RATER_COLUMNS) else disguise(frame, self._pseudonyms())

    def publish(self, target: Path | None = None) -> Path:
        """Bring a read-only copy up to date that holds no rater's id."""
        return self._copy(target or copy_path(self.path, "pseudonyms"), "pseudonyms")
