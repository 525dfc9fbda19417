"""Panels for the tests: written out, simulated, and read from the public files."""

import numpy as np
import polars as pl

from analytics.agreement.poll import Poll

LETTERS = "abcdefghij"


def from_codes(codes, categories, is_ordered=False):
    cells, raters = (pl.Series(np.arange(size)).cast(pl.String) for size in codes.shape)
    given = np.nonzero(codes >= 0)
    return Poll("type", pl.Series(list(LETTERS[:categories])), cells, raters, *given, codes[given], is_ordered)


def written(*cells, categories=2):
    """One word a cell and one letter a rater; a dot is a blank."""
    return from_codes(np.array([[LETTERS.find(letter) for letter in cell] for cell in cells]), categories)


def simulated_codes(rng, cells, raters, prevalence, skill, missing=0.0):
    """Raters see the truth with chance `skill`, and else guess by prevalence, so that pi is `skill` squared."""
    truth = rng.choice(len(prevalence), (cells, 1), p=prevalence)
    guess = rng.choice(len(prevalence), (cells, raters), p=prevalence)
    codes = np.where(rng.random((cells, raters)) < skill, truth, guess)
    return np.where(rng.random((cells, raters)) < missing, -1, codes)


def simulated(rng, cells, raters, prevalence, skill, missing=0.0, is_ordered=False):
    return from_codes(simulated_codes(rng, cells, raters, prevalence, skill, missing), len(prevalence), is_ordered)


def public_panel(real_data, name):
    table = pl.read_csv(real_data / "panels" / name, infer_schema=False)
    names = [table[column].unique().sort() for column in ("value", "item", "rater")]
    codes = [table[column].rank("dense").to_numpy().astype(int) - 1 for column in ("item", "rater", "value")]
    return Poll(table["feature"][0], *names, *codes)
