"""How far each rater is, and the agreement so far."""

from collections import Counter

import numpy as np
import polars as pl

from analytics.agreement.coefficients import Sums, cell_terms, fleiss_pi, observed_agreement
from petilla.contents.ratings import load_scheme
from petilla.panels.questions import Questions
from petilla.panels.rounds import Round, round_cells
from queries.study import Study


def rater_progress(study: Study, round_: Round) -> pl.DataFrame:
    """For each rater, the showings finished and begun, out of `cells`, which counts hidden repeats too."""
    scheme, cells = load_scheme(study), round_cells(study, round_.round)
    numbers = {"round": round_.round, "repeat_round": round_.repeat_round}
    finished: Counter[str] = Counter()
    begun: Counter[str] = Counter()
    if scheme:
        questions = Questions(scheme.asking_order())
        for rater, answers, showings in study.read("panels.readings", **numbers).iter_rows():
            is_complete = questions.is_complete({answer["feature"]: answer["category"] for answer in answers})
            (finished if is_complete else begun)[rater] += showings
    raters = study.read("panels.raters")
    return raters.with_columns(
        finished=pl.Series([finished[rater] for rater in raters["rater"]], dtype=pl.Int64),
        begun=pl.Series([begun[rater] for rater in raters["rater"]], dtype=pl.Int64),
        cells=len(cells) + sum(cells.values()),
    ).join(study.read("panels.activity", **numbers), on="rater", how="left", maintain_order="left")


def agreement_so_far(study: Study, number: int) -> pl.DataFrame:
    """Per feature, among included raters, over the round's cells that have two answers or more."""
    votes = study.read("panels.votes", round=number)
    rows: list[tuple[object, ...]] = []
    for name in study.read("ratings.feature_names")["feature"]:
        given = votes.filter(pl.col("votes").sum().over("feature", "cell") >= 2, feature=name)
        if given.is_empty():
            rows.append((name, 0, None, None, "No cell has two answers yet."))
            continue
        cell, category = (given[column].rank("dense").to_numpy() - 1 for column in ("cell", "category"))
        counts = np.zeros((cell.max() + 1, category.max() + 1))
        counts[cell, category] = given["votes"]
        sums = Sums.of(cell_terms(counts).sum(axis=0))
        note = "Everyone gave the same answer, so pi is undefined." if counts.shape[1] == 1 else None
        rows.append((name, len(counts), float(observed_agreement(sums)), float(fleiss_pi(sums)), note))
    columns = {"feature": pl.String, "cells": pl.Int64, "observed_agreement": pl.Float64, "fleiss_pi": pl.Float64}
    return pl.DataFrame(rows, columns | {"note": pl.String}, orient="row").fill_nan(None)
