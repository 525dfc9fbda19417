"""The ensemble and its parts, on made-up cells whose answer is known."""

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from scipy.optimize import approx_fprime
from scipy.stats import percentileofscore
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from analytics.classification import prediction
from analytics.classification.ensemble import process
from analytics.classification.ensemble.model import Ensemble
from analytics.classification.ensemble.orientation import CommonWayUp
from analytics.classification.ensemble.scaling import RankScale
from analytics.classification.prediction import type_cells
from analytics.classification.predictors import Column, Predictors
from analytics.classification.scores import probability_scores
from analytics.classification.targets import Target


def table(values, flipped=None):
    columns = [Column("s", f"m{number}", "s") for number in range(values.shape[1])]
    return Predictors(columns, values, values if flipped is None else flipped)


def target(labels, votes=None):
    votes = np.eye(max(labels.max() + 1, 2))[labels] if votes is None else votes
    return Target("T", np.arange(len(labels)).astype(str), tuple("abcd"[: votes.shape[1]]), labels, votes, {})


def probabilities(training, known, cells, **options):
    model = Ensemble(training, known, np.arange(len(known.labels)), 0, **options)
    return model.probabilities(model.ranks(cells))


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_ranks_are_mid_ranks_and_a_missing_value_is_typical(random):
    training, new = random.integers(8, size=(37, 1)) * 1.0, np.arange(-1, 9, 0.5)[:, None]
    scale = RankScale(np.vstack([training, [np.nan]]))
    expected = percentileofscore(training.ravel(), new.ravel(), kind="mean") / 100 - 0.5
    assert scale(new).ravel() == pytest.approx(expected, abs=1e-6)
    assert scale(np.array([[np.nan]])) == 0


def test_the_process_is_scikit_learns_and_holds_groups_out_exactly(random):
    ranks, shares = random.random((30, 4), np.float32), random.random((30, 2))
    weights, noise, groups = np.array([1, 2, 0.5, 3]), random.uniform(0.1, 0.3, 30), np.r_[0, 0, 0, 1:28]
    fitted, mean = process.Process(ranks, shares, weights, noise, groups), shares.mean(axis=0)
    for group in (0, 5):
        kept = groups != group
        peer = GaussianProcessRegressor(RBF((2 * weights) ** -0.5), alpha=noise[kept], optimizer=None)
        expected = mean + peer.fit(ranks[kept], shares[kept] - mean).predict(ranks[~kept])
        assert fitted.held_out[~kept] == pytest.approx(expected, abs=1e-4)


def test_the_gradient_of_the_evidence_is_its_slope(random):
    points = random.random((2, 20, 1))
    distances = ((points - points.transpose(0, 2, 1)) ** 2).reshape(2, -1)
    rest = (np.zeros(4), distances, np.stack([np.ones(20), random.random(20)]), random.normal(size=(20, 3)))
    at = random.normal(size=4)
    slope = approx_fprime(at, lambda logs: process._cost(logs, *rest)[0], 1e-3)
    assert process._cost(at, *rest)[1] == pytest.approx(slope, abs=0.02)


def test_probabilities_are_calibrated_despite_noise_and_gaps(random):
    labels = random.integers(3, size=2250)
    values = random.normal(size=(2250, 60))
    values[:, :3] += 1.5 * np.eye(3)[labels]
    values[random.random(values.shape) < 0.1] = np.nan
    got = probabilities(table(values[:250]), target(labels[:250]), table(values[250:]))
    assert got.sum(axis=1) == pytest.approx(1)
    assert (got.argmax(axis=1) == labels[250:]).mean() > 0.68  # No classifier can pass 0.76.
    assert probability_scores(labels[250:], got)["calibration_error"] < 0.05


def test_shuffled_labels_give_neither_accuracy_nor_confidence(random):
    values, labels = random.normal(size=(600, 500)), random.integers(2, size=600)
    got = probabilities(table(values[:100]), target(labels[:100]), table(values[100:]))
    assert (got.argmax(axis=1) == labels[100:]).mean() == pytest.approx(0.5, abs=0.07)
    assert got.max(axis=1).mean() < 0.62


def test_vote_shares_teach_more_than_majorities(random):
    values = random.normal(size=(1040, 20))
    share = 1 / (1 + np.exp(-values[:, :6].sum(axis=1) / 2))
    votes = random.binomial(40, share[:40])
    votes = np.column_stack([40.0 - votes, votes])
    with_votes, without = (
        (probabilities(table(values[:40]), known, table(values[40:])).argmax(axis=1) == (share[40:] > 0.5)).mean()
        for known in (target(votes.argmax(axis=1), votes), target(votes.argmax(axis=1)))
    )
    assert with_votes > without + 0.03


def leaning(random, labels, signs):
    """Four measures of cable above the soma, then their mirror images below it."""
    up = random.normal(size=(len(labels), 8))
    up[:, :4] += 3 + 2.5 * labels[:, None]
    values = np.where(signs[:, None], up, np.roll(up, 4, axis=1))
    return table(values, np.roll(values, 4, axis=1))


def test_the_sign_of_y_is_used_when_it_is_the_answer(random):
    signs = random.random(160) < 0.5
    cells, labels = leaning(random, np.zeros(160), signs), signs.astype(int)
    got = probabilities(cells.take(slice(60)), target(labels[:60]), cells.take(slice(60, None)))
    assert (got.argmax(axis=1) == labels[60:]).mean() > 0.97


def test_cells_that_lie_either_way_up_are_typed_alike(random):
    labels = random.integers(2, size=160)
    cells = leaning(random, labels, random.random(160) < 0.5)
    new = cells.take(slice(60, None))
    got = probabilities(cells.take(slice(60)), target(labels[:60]), new)
    assert (got.argmax(axis=1) == labels[60:]).mean() > 0.93
    over = probabilities(cells.take(slice(60)), target(labels[:60]), table(new.flipped, new.values))
    assert (over.argmax(axis=1) == got.argmax(axis=1)).mean() > 0.95


def test_told_to_ignore_the_sign_it_gives_a_cell_and_its_mirror_image_the_same_probabilities(random):
    labels = random.integers(2, size=80)
    cells = leaning(random, labels, labels == 1)
    training, new = cells.take(slice(60)), cells.take(slice(60, None))
    drawn, over = (
        probabilities(training, target(labels[:60]), each, either_way_up=True)
        for each in (new, table(new.flipped, new.values))
    )
    assert over == pytest.approx(drawn)


def test_cells_are_typed_alike_in_batches(random, monkeypatch):
    labels = random.integers(2, size=80)
    cells = leaning(random, labels, labels == 1)
    given = cells.take(slice(30)), target(labels[:30]), np.arange(30), cells.take(slice(30, None))
    whole = type_cells(*given, np.arange(50).astype(str), 0, False).tables
    monkeypatch.setattr(prediction, "CELLS_AT_ONCE", 1)
    for name, rows in type_cells(*given, np.arange(50).astype(str), 0, False).tables.items():
        assert_frame_equal(rows, whole[name], rel_tol=1e-3, abs_tol=1e-4)


def test_a_reason_says_whether_its_value_is_of_the_turned_cell(random):
    signs = random.random(80) < 0.5
    cells, known = leaning(random, np.zeros(80), signs), target(signs[:60].astype(int))
    training, new, names = cells.take(slice(60)), cells.take(slice(60, None)), np.arange(20).astype(str)
    upright, either = (type_cells(training, known, np.arange(60), new, names, 0, told) for told in (False, True))
    assert upright.needs_upright_cells and not either.needs_upright_cells
    assert either.tables["prediction_measures"]["measure"].str.ends_with(" (turned)").all()
    reasons = upright.tables["prediction_measures"].filter(rank=1)
    for cell, measure, value in reasons.select("cell", "measure", "value").iter_rows():
        assert value == new.values[int(cell), int(measure.removeprefix("m"))]


@pytest.mark.parametrize(("upright", "is_found"), [(1, False), (0.5, True), (0, True)])
def test_a_collection_that_lies_otherwise_than_the_training_cells_is_found_out(random, upright, is_found):
    training, new = (leaning(random, np.zeros(60), random.random(60) < share) for share in (1, upright))
    assert CommonWayUp(training).finds_upside_down(new) == is_found


def test_units_do_not_matter(random):
    values, known = random.normal(size=(50, 6)), target(random.integers(2, size=40))
    first, second = (
        probabilities(table(v[:40]), known, table(v[40:])) for v in (values, values * 10.0 ** np.arange(6))
    )
    assert first == pytest.approx(second)


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1], [0, 1, 0, 1, 1, 1]])
@pytest.mark.parametrize("fill", [1.0, np.nan])
def test_folds_with_nothing_to_learn_still_give_probabilities(labels, fill):
    got = probabilities(table(np.full((len(labels), 3), fill)), target(np.array(labels)), table(np.ones((1, 3))))
    assert got.sum() == pytest.approx(1)
    assert got[0, np.bincount(labels).argmax()] >= 0.49


def test_new_cells_come_with_examples_reasons_and_a_warning_when_strange(random):
    labels = random.integers(2, size=400)
    values = random.normal(size=(400, 12))
    values[:, 7] += 5 * labels
    values[-3, 0], values[-2], values[-1, 1:] = 1000, 4, np.nan
    known, names = target(labels[:200]), np.arange(200).astype(str)
    tables = type_cells(table(values[:200]), known, np.arange(200), table(values[200:]), names, 0, False).tables
    unlike = tables["predictions"]["is_unlike_anything_seen"]
    assert unlike[-3:].all() and unlike[:-3].mean() < 0.05
    assert (tables["prediction_measures"].filter(rank=1)["measure"] == "m7").mean() > 0.95
    nearest = tables["prediction_examples"].filter(rank=1)
    assert (nearest["label"] == tables["predictions"]["label"]).mean() > 0.95
    assert nearest["label"].to_list() == ["ab"[labels[int(example)]] for example in nearest["example"]]
