import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from analytics.classification.paper import MODELS
from analytics.classification.paper.c45 import pessimistic_errors
from analytics.classification.paper.grid import ESTIMATORS, describe
from analytics.classification.paper.selection import cfs, gain_ratios, select
from analytics.classification.paper.training import prepare

# Quinlan's weather: outlook (sunny, overcast, rainy), humidity, windy, and whether to play.
WEATHER = np.array(
    [
        [0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2],
        [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
        [0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1],
    ],
    float,
).T
PLAY = np.array([0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", MODELS)
def test_passes_scikit_learns_checks(model):
    results = check_estimator(ESTIMATORS[model](), on_fail=None)
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("model", MODELS)
def test_learns_named_classes_from_one_nominal_column(model):
    layer = np.arange(60) % 4
    kind = np.where(layer == 1, "Martinotti", "basket")
    assert cross_val_score(ESTIMATORS[model](levels=[4]), layer[:, None], kind, cv=3).min() == 1


def test_j48_finds_quinlans_weather_tree():
    categories = {0: ["sunny", "overcast", "rainy"], 2: ["no", "yes"]}
    names = ["outlook", "humidity", "windy"]
    assert describe(WEATHER, PLAY, classes=["stay", "play"], names=names, categories=categories) == [
        "outlook = sunny",
        "|   humidity ≤ 75: play (2 of 2 cells)",
        "|   humidity > 75: stay (3 of 3 cells)",
        "outlook = overcast: play (4 of 4 cells)",
        "outlook = rainy",
        "|   windy = no: play (3 of 3 cells)",
        "|   windy = yes: stay (2 of 2 cells)",
    ]


def test_a_missing_value_goes_down_every_branch():
    tree = ESTIMATORS["j48"](levels=[3, 0, 2]).fit(WEATHER, PLAY)
    assert tree.predict_proba([[np.nan, 90, 0]])[0] == pytest.approx([5 / 14, 9 / 14])


@pytest.mark.parametrize(("cells", "rate"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_error_limits_of_flawless_leaves_are_quinlans(cells, rate):
    assert pessimistic_errors(cells, 0) / cells == pytest.approx(rate, abs=5e-4)


def test_jrip_writes_rules_from_the_rarest_class_up():
    length = np.repeat([10.0, 20, 30], [12, 30, 18])
    table = np.column_stack([np.ones(60), length])
    labels = np.repeat([3, 0, 2], [12, 30, 18])
    words = {"classes": ["common", "unseen", "long", "short"], "names": ["constant", "length"]}
    assert describe(table, labels, model="jrip", selection="cfs", **words) == [
        "if length ≤ 10: short (12 of 12 cells)",
        "else if length ≥ 30: long (18 of 18 cells)",
        "otherwise common (30 of 30 cells)",
    ]


@pytest.mark.parametrize("model", ["j48", "jrip"])
@pytest.mark.parametrize("selection", ["none", "cfs"])
def test_nothing_to_learn_is_described(model, selection):
    lines = describe(np.ones((5, 1)), [0, 1, 1, 1, 0], classes="ab", names=["x"], model=model, selection=selection)
    assert lines == ["always b (3 of 5 cells)"]


@pytest.mark.parametrize(("model", "k"), [("ib1", 1), ("ib3", 3)])
def test_neighbours_are_scikit_learns_on_complete_cells_within_range(model, k):
    random = np.random.default_rng(0)
    train, labels, test = random.random((50, 4)), random.integers(2, size=50), random.random((40, 4))
    train[0], train[1] = 0, 1
    expected = KNeighborsClassifier(k).fit(train, labels).predict(test)
    units = np.array([1, 1000, 0.001, 7])
    assert (ESTIMATORS[model]().fit(train * units, labels).predict(test * units) == expected).all()


def test_gain_ratios_of_the_weather_are_the_textbooks():
    assert gain_ratios(prepare(WEATHER, PLAY, [3, 0, 2])[0]) == pytest.approx([0.156, 0, 0.049], abs=5e-4)


def test_cuts_fall_midway_between_classes():
    training, _ = prepare(np.arange(30.0)[:, None], np.repeat([0, 1, 2], 10), None)
    assert training.bins[0].cuts.tolist() == [[9.5, 19.5]]


def test_cfs_takes_complementary_columns_and_no_copy():
    labels = np.repeat([0, 1, 2, 3], [15, 10, 5, 10])
    table = np.column_stack([np.arange(40) % 5, labels // 2, labels // 2, labels % 2])
    assert cfs(prepare(table, labels, None)[0]).tolist() == [1, 3]


def test_gain_ratio_keeps_the_best_500_best_first():
    labels = np.repeat([0, 1], 20)
    table = np.random.default_rng(0).normal(size=(40, 600))
    table[:, 599] = labels
    kept = select(prepare(table, labels, None)[0], "gain-ratio")
    assert (len(set(kept)), kept[0]) == (500, 599)
