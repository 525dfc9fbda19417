"""The people whose answers a study keeps."""

from collections.abc import Mapping, Sequence

import polars as pl

from data.errors import InputError
from queries.statements import Call
from queries.study import Study

LONGEST_NAME = 100


def checked_name(name: str) -> str:
    tidy = " ".join(name.split())
    if not tidy or len(tidy) > LONGEST_NAME or any(letter < " " for letter in tidy):
        raise InputError(f"A name must have 1 to {LONGEST_NAME} characters, and no control character.")
    return tidy


def enrol(study: Study, names: Sequence[str]) -> list[str]:
    """Each name's rater id: that of a rater whom the study has, in any letter case, or else a new one."""
    known = study.read("ratings.raters")["rater"].to_list()
    spelled = {rater.casefold(): rater for rater in known}
    raters = [name if name in known else spelled.get(name.casefold(), name) for name in map(checked_name, names)]
    study.write(*(Call("panels.keep_rater" if rater in known else "panels.add_rater", rater=rater) for rater in raters))
    return raters


def set_included(study: Study, included: Mapping[str, bool]) -> None:
    """Say whose answers count in votes and analyses. No answer is removed."""
    rows = pl.DataFrame(list(included.items()), ["rater", "is_included"], orient="row")
    study.write(Call("ratings.set_included", rows=rows))
