"""`petilla classify` and `petilla predict`, on made-up tables and on real data."""

import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from analytics.classification.ensemble import model
from petilla.analyses.classification import defaults
from petilla.learning import material
from petilla.studies import open_study
from petilla.work import parallel

PRINTED = ["target", "model", "selection", "cells", "correct", "accuracy", "balanced_accuracy", "baseline", "p_value"]


def made_up(seed, sizes=(20, 16, 12, 2)):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = random.normal(size=(len(labels), 10)) + 3 * np.eye(10)[labels]
    return pl.DataFrame(values, [f"m{number}" for number in range(10)]).with_columns(
        cell=pl.format("c{}", pl.int_range(len(labels))),
        type=pl.Series(list("ABCD")).gather(labels),
        animal=pl.format("rat{}", pl.int_range(len(labels)) % 7),
    )


def imported(cli, path, cells, source="lab"):
    cells.write_csv(path.with_suffix(".csv"))
    cli.table("import", "measurements", path, path.with_suffix(".csv"), "--source", source, "--id", "cell")
    return path


@pytest.fixture(scope="module")
def study(cli, tmp_path_factory):
    return imported(cli, tmp_path_factory.mktemp("lab") / "lab.duckdb", made_up(0))


def last(cli, study, columns, table):
    return cli.sql(study, f"select {columns} from {table} where run = (select max(run) from runs)")


def test_too_many_cells_for_the_ensemble_are_refused_before_they_are_loaded(cli, study, monkeypatch):
    monkeypatch.setattr(model, "MOST_CELLS", 49)
    monkeypatch.delattr(material, "load_table")
    assert "at most 49 cells, and type has 50" in cli.refusal("classify", study, "--target", "type", "--seed", 99)


def test_leave_one_out_is_that_of_scikit_learn(cli, study):
    printed = cli.table("classify", study, "--target", "type", "--model", "ib1", "--folds", "loo")
    cells, peer = made_up(0), make_pipeline(MinMaxScaler(), KNeighborsClassifier(1))
    expected = cross_val_predict(peer, cells[:, :10].to_numpy(), cells["type"].to_numpy(), cv=LeaveOneOut())
    assert printed.columns[:9] == PRINTED
    assert printed.select("cells", "correct", "baseline").row(0) == (
        50,
        (expected == cells["type"].to_numpy()).sum(),
        0.4,
    )


def test_the_default_is_the_ensemble_and_a_run_is_reused(cli, study):
    outcome = cli("classify", study, "--target", "TYPE", "--folds", 5)
    assert "D (2 cells)" in outcome.messages
    runs = cli.sql(study, "select count(*) from runs")
    printed = cli.table("classify", study, "--target", "type", "--folds", 5, "--model", "ensemble")
    assert printed["model"].to_list() == ["ensemble"] and printed["accuracy"][0] > 0.8
    assert cli.sql(study, "select count(*) from runs") == runs


def test_the_three_settings(cli, study):
    common = ("classify", study, "--target", "type", "--model", "nb")
    assert cli.table(*common, "--classes", "A,B").select("cells", "baseline").row(0) == (36, pytest.approx(20 / 36))
    assert cli.table(*common, "--merge", "A,B", "--merge", "C,D")["baseline"][0] == 0.72
    each = cli.table(*common, "--one-vs-rest")
    assert each.select("target", "baseline").rows() == [("type: A", 0.6), ("type: B", 0.68), ("type: C", 0.76)]
    assert (each["p_corrected"] >= each["p_value"]).all()
    assert each["p_corrected"].min() == pytest.approx(3 * each["p_value"].min())


def test_a_class_with_a_comma_is_named_in_quotes(cli, tmp_path):
    path = imported(cli, tmp_path / "s.duckdb", made_up(0).with_columns(pl.col("type").replace("A", "basket, large")))
    printed = cli.table("classify", path, "--target", "type", "--model", "nb", "--classes", 'B, "basket, large",C')
    assert printed["cells"][0] == 16 + 20 + 12


def test_repeats_are_the_mean_of_successive_seeds_and_keep_animals_together(cli, study):
    common = ("classify", study, "--target", "type", "--model", "rtree", "--folds", 3, "--group-by", "animal")
    singly = [cli.table(*common, "--seed", seed)["accuracy"][0] for seed in range(3)]
    assert cli.table(*common, "--repeats", 3)["accuracy"][0] == pytest.approx(np.mean(singly))
    folds = last(cli, study, "distinct repeat, fold, cell[2:]::integer % 7", "classification_predictions")
    assert len(folds) == 3 * 7


def test_workers_change_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_SECONDS", 0)
    results = []
    for jobs in (1, 2):
        path = imported(cli, tmp_path / f"{jobs}.duckdb", made_up(0))
        cli.table("classify", path, "--target", "type", "--folds", 5, "--jobs", jobs)
        results.append(last(cli, path, "*", "classification_predictions"))
    assert results[0] == results[1]


@pytest.mark.parametrize("measures", [10, 2])
def test_a_copy_of_a_cell_does_not_give_its_label_away(cli, tmp_path, measures):
    cells = made_up(1, (30, 30)).with_columns(pl.col("type").shuffle(0))[:, 10 - measures :]
    path = imported(cli, tmp_path / "twice.duckdb", pl.concat([cells, cells.with_columns(pl.col("cell") + "b")]))
    assert cli.table("classify", path, "--target", "type", "--model", "ib1")["accuracy"][0] < 0.7


def test_cells_that_lack_a_source_are_left_out_and_listed(cli, tmp_path):
    path = imported(cli, tmp_path / "partial.duckdb", made_up(0))
    imported(cli, path, made_up(1).drop("type")[3:], "more")
    imported(cli, path, made_up(2).drop("type")[:6], "few")
    outcome = cli("classify", path, "--target", "type", "--model", "nb")
    assert "few was passed over" in outcome.messages
    assert last(cli, path, "cell", "classification_exclusions") == [("c0",), ("c1",), ("c2",)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "svm"], "Choose from: ensemble, nb"),
        (["--with", "type"], "is the target"),
        (["--classes", "A"], "two classes or more"),
        (["--classes", "A,Z"], "Choose from: A, B, C, D"),
        (["--folds", "1"], "from 2 up"),
        (["--folds", "10", "--group-by", "animal"], "there are 7"),
        (["--folds", "loo", "--repeats", "2"], "same folds"),
        (["--selection", "cfs"], "paper's models"),
        (["--group-by", "type"], "would hide"),
    ],
)
def test_refusals_say_why(cli, study, options, message):
    assert message in cli.refusal("classify", study, "--target", "type", *options)


def test_prediction_matches_measures_by_name_and_follows_the_other_study(cli, tmp_path):
    other = imported(cli, tmp_path / "old.duckdb", made_up(0))
    cells = made_up(5, (10, 10, 10))
    path = imported(cli, tmp_path / "new.duckdb", cells.drop("type", "m9").select(pl.all().exclude("m0"), "m0"))
    command = ("predict", path, "--trained-on", other, "--target", "type")
    printed = cli.table(*command)
    assert printed.columns[:3] == ["cell", "label", "probability"]
    assert printed["cell"].to_list() == cells["cell"].to_list()
    assert (printed["label"] == cells["type"]).mean() > 0.8
    assert "lack them: m9" in cli(*command).messages
    made_up(0).select("cell", pl.col("type").str.to_lowercase()).write_csv(tmp_path / "renamed.csv")
    cli.table("import", "cells", other, tmp_path / "renamed.csv")
    assert cli.table(*command)["label"].to_list() == printed["label"].str.to_lowercase().to_list()


def test_no_cell_types_itself(cli, tmp_path):
    cells = made_up(1, (30, 30)).with_columns(pl.col("type").shuffle(0))
    other = imported(cli, tmp_path / "old.duckdb", cells)
    path = imported(cli, tmp_path / "new.duckdb", cells.with_columns("new " + pl.col("cell")).drop("type"))
    assert (
        cli.table("predict", path, "--trained-on", other, "--target", "type")["label"] == cells["type"]
    ).mean() < 0.7
    assert (0,) not in last(cli, path, "distance.round(2)", "prediction_examples")


def test_a_measure_in_another_unit_is_refused(cli, tmp_path):
    old, new = (
        imported(cli, tmp_path / f"{unit}.duckdb", made_up(seed).with_columns(m0=pl.format(f"{{}} {unit}", "m0")))
        for seed, unit in enumerate(["pA", "nA"])
    )
    assert "m0 is in nA in nA, but in pA" in cli.refusal("predict", new, "--trained-on", old, "--target", "type")


def test_studies_without_a_common_source_are_refused(cli, study, tmp_path):
    path = imported(cli, tmp_path / "new.duckdb", made_up(1), "other")
    assert "share no source" in cli.refusal("predict", path, "--trained-on", study, "--target", "type")


def test_on_the_gardener_cells_the_ensemble_beats_the_median_expert(cli, gardener):
    printed = cli.table("classify", gardener, "--target", "F5", "--with", "layer", "--folds", 10)
    assert printed["cells"][0] == 104 and printed["accuracy"][0] > 0.65
    [(experts, rank)] = last(cli, gardener, "experts, panel_rank", "classification_scores")
    assert experts == 42 and rank <= 5


def test_the_median_experts_are_the_known_ones(cli, gardener):
    features = [part for name in ("F1", "F2", "F3", "F4") for part in ("--target", name)]
    printed = cli.table("classify", gardener, *features, "--model", "nb", "--using", "lmeasure", "--folds", 2)
    assert printed["cells"].to_list() == [104, 104, 104, 95]
    medians = [median for (median,) in last(cli, gardener, "median_expert", "classification_scores")]
    # Counted apart from Petilla. F4's is 0.86 if ties go by the alphabet and lone votes are scored too.
    assert medians == pytest.approx([0.87, 0.85, 0.83, 0.87], abs=0.005)


def test_analyse_plans_the_papers_five_and_the_ensemble(gardener, gardener_ratings):
    paper, ensemble = defaults(open_study(gardener))
    assert paper["models"] == ["nb", "smo", "ib1", "ib3", "rforest"] and ensemble["models"] == ["ensemble"]
    assert paper["target_names"][:5] == ["F1", "F2", "F3", "F4", "F5"]
    assert defaults(open_study(gardener_ratings)) == []


def test_on_patchseq_pyramidal_cells_are_stranger_than_interneurons(cli, real_data, tmp_path):
    folder = real_data / "patchseq"
    families = pl.read_csv(folder / "m1_patchseq_meta_data.csv", separator="\t", columns=["Cell", "RNA family"])
    cells = pl.read_csv(folder / "m1_patchseq_morph_features.csv", infer_schema=False).rename({"cell id": "cell"})
    cells = cells.join(families, left_on="cell", right_on="Cell", maintain_order="left")
    other, new = cells.gather_every(2), cells.gather_every(2, 1)
    paths = imported(cli, tmp_path / "new.duckdb", new), imported(cli, tmp_path / "old.duckdb", other)
    options = ("--target", "RNA family", "--classes", "Pvalb,Sst,Vip,Lamp5")
    typed = cli.table("predict", paths[0], "--trained-on", paths[1], *options).join(new, on="cell")
    unlike = dict(typed.group_by("cell class").agg(pl.col("note").is_not_null().mean()).rows())
    assert unlike["exc"] > 0.9 and unlike["inh"] < 0.06
