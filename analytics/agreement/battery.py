"""Every agreement analysis of one feature, as the tables that a run stores."""

import numpy as np
import polars as pl

from analytics.agreement.chance import Redraw, p_values
from analytics.agreement.estimates import coefficient_table
from analytics.agreement.leave_out import left_out_table
from analytics.agreement.merges import confusion_table, merge_table, proposal_table
from analytics.agreement.pairs import pair_table, paired_raters
from analytics.agreement.planning import planning_table
from analytics.agreement.poll import Poll
from analytics.agreement.raters import dispute_table, frequency_table, profile_table, repeat_table

DRAWS = 10_000
FEWEST_DRAWS = 1_000
MOST_DEALT = 10_000_000_000


def default_draws(poll: Poll) -> int:
    """The paper's 10,000 random experiments, or fewer thousands where each is very large."""
    size = max(len(poll.code), poll.counts.size // 2, 1)
    return int(np.clip(round(MOST_DEALT / size, -3), FEWEST_DRAWS, DRAWS))


def feature_tables(
    poll: Poll, readings: Poll, seed: int, draws: int | None = None, redraw: Redraw | None = None
) -> dict[str, pl.DataFrame]:
    """`readings` holds the repeated readings; `redraw` asks for the paper's random experiment."""
    resampling, dealing, sampling = np.random.default_rng(seed).spawn(3)
    draws = draws or default_draws(poll)
    coefficients = coefficient_table(poll, seed, lambda found: p_values(poll, found, draws, dealing, redraw))
    pi = coefficients.filter(statistic="fleiss_pi")["value"].to_numpy()[0]
    left_out = left_out_table(poll, sampling)
    sizes = {
        "cells": poll.counts.any(axis=1).sum(),
        "compared_cells": poll.is_compared.sum(),
        "raters": len(np.unique(poll.rater)),
        "paired_raters": len(paired_raters(poll)),
        "ratings": len(poll.code),
        "draws": draws,
    }
    return {
        "features": poll.table(**{name: np.array([size]) for name, size in sizes.items()}),
        "coefficients": coefficients,
        "frequencies": frequency_table(poll),
        "left_out": left_out,
        "raters": profile_table(poll, pi, left_out.filter(left_out=1)["fleiss_pi"].to_numpy()),
        "pairs": pair_table(poll),
        "repeats": repeat_table(readings, resampling),
        "confusion": confusion_table(poll),
        "merges": merge_table(poll, sampling),
        "proposals": proposal_table(poll, resampling),
        "disputes": dispute_table(poll),
        "planning": planning_table(poll),
    }
