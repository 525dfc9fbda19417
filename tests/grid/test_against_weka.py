import numpy as np
import pytest

from analytics.classification.paper import SELECTIONS
from analytics.classification.paper.selection import cfs, gain_ratios
from analytics.classification.paper.training import prepare
from tests.grid import tables, weka

pytestmark = pytest.mark.skipif(not weka.IS_INSTALLED, reason="Debian's weka and a JDK are not installed")

DETERMINISTIC = ("nb", "nbdis", "smo", "ib1", "ib3", "j48")
RANDOMISED = ("rbfn", "jrip", "rforest", "rtree")


def assert_same_filters(table):
    strict, lenient, ratios, subset = table.ask_weka()
    training, _ = prepare(table.values, table.labels, table.levels)
    for bins, expected in zip(training.bins, (strict, lenient), strict=True):
        assert [cuts[np.isfinite(cuts)].tolist() or None for cuts in bins.cuts] == expected
    assert gain_ratios(training) == pytest.approx(ratios, abs=1e-12)
    assert cfs(training).tolist() == subset
    assert len(subset) > 1


def assert_same_predictions(table, selections=SELECTIONS, only=None):
    run = (DETERMINISTIC, selections, len(table.labels), only)
    theirs, ours = table.by_weka(*run)[0], table.by_petilla(*run)
    tested = only or slice(None)
    for (model, selection), shares in ours.items():
        own, expected = shares[0, tested], theirs[model, selection][0, tested]
        assert (own.argmax(axis=1) == expected.argmax(axis=1)).mean() >= 0.95, (model, selection)
        assert np.isclose(own, expected, atol=1e-6).all(axis=1).mean() >= 0.9, (model, selection)


@pytest.mark.parametrize("kind", ["ephys", "morph"])
def test_cuts_gain_ratios_and_cfs_on_patchseq(real_data, kind):
    assert_same_filters(tables.patchseq(real_data, kind))


@pytest.mark.parametrize("kind", ["ephys", "morph"])
def test_leave_one_out_predictions_on_patchseq(real_data, kind):
    assert_same_predictions(tables.patchseq(real_data, kind, cells=100))


@pytest.mark.parametrize("kind", ["ephys", "morph"])
def test_accuracy_of_randomised_models_on_patchseq(real_data, kind):
    table = tables.patchseq(real_data, kind, cells=150)
    run = (RANDOMISED, ["none"], 3, None, range(1, 13))
    theirs, ours = table.by_weka(*run)[0], table.by_petilla(*run)
    for pipeline in ours:
        own, expected = ((side[pipeline].argmax(axis=2) == table.labels).mean() for side in (ours, theirs))
        assert own == pytest.approx(expected, abs=0.05), pipeline


def test_thousands_of_measures_of_the_gardener_cells(real_data):
    table = tables.gardener(real_data)
    assert_same_predictions(table, ["none"], only=[3, 50, 77])
    assert_same_filters(weka.Table(table.values[:, ::12], table.labels, table.levels[::12]))


def test_ties_gaps_categories_and_useless_columns(awkward):
    assert_same_filters(awkward)
    assert_same_predictions(awkward)
