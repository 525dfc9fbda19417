import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from analytics.classification.paper import MODELS, SELECTIONS
from analytics.classification.paper.grid import ESTIMATORS, classify_fold
from analytics.errors import AnalysisError
from tests.grid import tables
from tests.grid.weka import Table


def type_cells(table, test, **options):
    return classify_fold(table.values[10:], table.labels[10:], test, n_classes=3, levels=table.levels, **options)


def test_sharing_work_gives_what_each_estimator_gives_alone(awkward):
    result = type_cells(awkward, awkward.values[:10], seed=4)
    assert len(result.probabilities) == 30
    for (model, selection), shares in result.probabilities.items():
        columns = result.selected[selection]
        alone = ESTIMATORS[model](levels=awkward.levels[columns], random_state=4)
        alone.fit(awkward.values[10:, columns], awkward.labels[10:])
        assert shares == pytest.approx(alone.predict_proba(awkward.values[:10, columns])), (model, selection)


def test_no_test_cell_affects_another(awkward):
    test = awkward.values[:10].copy()
    test[1:, 2:] *= 1000
    together, alone = type_cells(awkward, test), type_cells(awkward, test[:1])
    for pipeline, shares in alone.probabilities.items():
        assert together.probabilities[pipeline][:1] == pytest.approx(shares), pipeline


def test_the_seed_decides_the_forest(awkward):
    first, again, other = (
        type_cells(awkward, awkward.values[:10], models=["rforest"], seed=seed).probabilities["rforest", "none"]
        for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_infinity_and_unknown_categories_count_as_missing(awkward):
    odd, blank = awkward.values[:3].copy(), awkward.values[:3].copy()
    odd[:, 0], odd[:, 5], blank[:, [0, 5]] = [-1, 5, 0.5], np.inf, np.nan
    expected = type_cells(awkward, blank).probabilities
    for pipeline, shares in type_cells(awkward, odd).probabilities.items():
        assert (shares == expected[pipeline]).all(), pipeline


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data(), st.integers(1, 14), st.integers(0, 4))
def test_any_small_fold_gives_probabilities_over_the_classes_seen(data, cells, columns):
    values = st.sampled_from([0, 1, 2, np.nan, 0.1, -1e9, 1e-9])
    table = data.draw(arrays(float, (cells + 2, columns), elements=values, fill=st.nothing()))
    labels = data.draw(arrays(int, cells, elements=st.integers(0, 3), fill=st.nothing()))
    levels = data.draw(arrays(int, columns, elements=st.integers(0, 3)))
    result = classify_fold(table[2:], labels, table[:2], n_classes=5, levels=levels)
    for pipeline, shares in result.probabilities.items():
        assert shares.min() >= 0, pipeline
        assert shares[:, np.unique(labels)].sum(axis=1) == pytest.approx(1), pipeline


def shuffled_accuracies(table, shuffles):
    random, hits = np.random.default_rng(0), []
    for _ in range(shuffles):
        shuffled = Table(table.values, random.permutation(table.labels), table.levels)
        typed = shuffled.by_petilla(MODELS, SELECTIONS, folds=4)
        hits.append([(shares[0].argmax(axis=1) == shuffled.labels).mean() for shares in typed.values()])
    return np.mean(hits, axis=0)


def test_selecting_among_a_thousand_columns_of_noise_stays_at_chance():
    noise = Table(np.random.default_rng(1).normal(size=(40, 1000)), np.arange(40) % 2, np.zeros(1000, int))
    assert shuffled_accuracies(noise, 8).max() < 0.5 + 3 * np.sqrt(0.25 / 320)


def test_shuffled_families_fall_to_chance(real_data):
    table = tables.patchseq(real_data, "ephys", cells=120)
    commonest = np.bincount(table.labels).max() / 120
    assert shuffled_accuracies(table, 4).max() < commonest + 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [({"models": ["cart"]}, "no model called 'cart'.*j48"), ({"selections": ["best"]}, "gain-ratio, cfs")],
)
def test_an_unknown_name_is_answered_with_the_known_ones(awkward, options, message):
    with pytest.raises(AnalysisError, match=message):
        type_cells(awkward, awkward.values[:1], **options)
