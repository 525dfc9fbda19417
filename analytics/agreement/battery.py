"""Every agreement analysis of one feature, as the tables that a run stores."""

import numpy as np
import polars as pl

from analytics.agreement.answers import Answers
from analytics.agreement.chance import Redraw, p_values
from analytics.agreement.estimates import coefficient_table
from analytics.agreement.leave_out import left_out_table
from analytics.agreement.merges import confusion_table, merge_table, proposal_table
from analytics.agreement.pairs import pair_table, paired_raters
from analytics.agreement.planning import planning_table
from analytics.agreement.raters import dispute_table, frequency_table, profile_table, repeat_table

DRAWS = 10_000
FEWEST_DRAWS = 1_000
MOST_DEALT = 3_000_000_000


def default_draws(answers: Answers) -> int:
    """The paper's 10,000 random experiments, or fewer thousands where each is very large."""
    size = max(len(answers.code), answers.counts.size // 2, 1)
    return int(np.clip(round(MOST_DEALT / size, -3), FEWEST_DRAWS, DRAWS))


def feature_tables(
    answers: Answers, readings: Answers, seed: int, draws: int | None = None, redraw: Redraw | None = None
) -> dict[str, pl.DataFrame]:
    """`readings` holds the feature's answers from every round; `redraw` asks for the paper's random experiment."""
    resampling, dealing, sampling = np.random.default_rng(seed).spawn(3)
    draws = draws or default_draws(answers)
    coefficients = coefficient_table(
        answers, resampling, lambda found: p_values(answers, found, draws, dealing, redraw)
    )
    pi = coefficients.filter(statistic="fleiss_pi")["value"].to_numpy()[0]
    left_out = left_out_table(answers, sampling)
    sizes = {
        "cells": answers.counts.any(axis=1).sum(),
        "compared_cells": answers.is_compared.sum(),
        "raters": len(np.unique(answers.rater)),
        "paired_raters": len(paired_raters(answers)),
        "ratings": len(answers.code),
        "draws": draws,
    }
    return {
        "features": answers.table(**{name: np.array([size]) for name, size in sizes.items()}),
        "coefficients": coefficients,
        "frequencies": frequency_table(answers),
        "left_out": left_out,
        "raters": profile_table(answers, pi, left_out.filter(left_out=1)["fleiss_pi"].to_numpy()),
        "pairs": pair_table(answers),
        "repeats": repeat_table(readings, resampling),
        "confusion": confusion_table(answers),
        "merges": merge_table(answers, sampling),
        "proposals": proposal_table(answers, resampling),
        "disputes": dispute_table(answers),
        "planning": planning_table(answers),
    }
