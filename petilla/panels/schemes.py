"""Changing a study's scheme without orphaning an answer."""

import polars as pl

from data.errors import InputError
from data.plurals import counted
from data.ratings.checks import not_asked
from data.schemes import Scheme
from petilla.contents.ratings import save_scheme
from queries.statements import Call
from queries.study import Study


def change_scheme(study: Study, scheme: Scheme) -> None:
    """Save `scheme`, unless it lacks a category that was given or stops asking a question that was answered."""
    given = study.read("ratings.every_answer").with_columns(row=pl.lit(None, pl.Int64))
    orphans = not_asked(given, scheme)
    if orphans.height:
        feature = orphans["feature"][0]
        raise InputError(
            f"Under these conditions {feature} would not have been asked where raters have given "
            f"{counted(orphans.filter(feature=feature).height, 'answer')} to it. Widen them, or start a new study."
        )
    study.write(*save_scheme(scheme), Call("panels.keep_scheme"))
