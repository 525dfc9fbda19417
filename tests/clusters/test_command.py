import numpy as np
import polars as pl
import pytest

from petilla import runs
from petilla.studies import open_study
from petilla.work import parallel
from tests.browser import serving, settle, visit

FAMILIES = ("--target", "RNA family", "--classes", "Pvalb,Sst,Vip,Lamp5")


def last_run(study):
    return runs.stored(open_study(study))[0]


def chosen(study, *columns):
    return last_run(study).table("cluster_trials").filter("is_chosen").select(columns).row(0)


def import_three_types(cli, study):
    """Three types of 12 cells, apart in two tables. One cell is missing from the second."""
    table, kinds = study.with_name("table.csv"), np.repeat([0, 1, 2], 12)
    cells = pl.DataFrame({"cell": [f"{number:03}" for number in range(36)]})
    cells.with_columns(type=np.array(["a", "*b*", "c"])[kinds]).write_csv(table)
    cli.table("import", "cells", study, table)
    for seed, (source, rows) in enumerate([("spikes", 36), ("arbors", 35)]):
        values = np.random.default_rng(seed).normal(size=(36, 6)) + 9 * (np.arange(6) // 2 == kinds[:, None])
        cells.hstack(pl.DataFrame(values)).head(rows).write_csv(table)
        cli.table("import", "measurements", study, table, "--source", source)


@pytest.fixture
def measured(cli, built_once):
    return built_once("three-types", lambda study: import_three_types(cli, study))


@pytest.mark.parametrize(
    ("options", "clusters", "cost", "compared"),
    [
        (["kmodes", "--feature", "F1"], 2, 2661, [2]),
        (["kmodes", "--feature", "F4"], 3, 2816, [3]),
        (["kmodes", "--feature", "F5"], 8, 5110, [6, 7, 8, 9, 10]),
        (["kmeans"], 6, 227_920, [6, 7, 8, 9, 10]),
    ],
    ids=["F1", "F4", "F5", "votes"],
)
def test_the_gardener_costs_at_the_papers_k(cli, gardener_ratings, options, clusters, cost, compared):
    table = cli.table("cluster", gardener_ratings, "--method", *options, "--jobs", 1)
    assert table.columns == ["cell", "cluster", "is_exemplar"]
    assert (table.height, table["cluster"].n_unique(), table["is_exemplar"].sum()) == (320, clusters, clusters)
    assert chosen(gardener_ratings, "cost") == pytest.approx((cost,), rel=0.005)
    assert last_run(gardener_ratings).table("cluster_trials")["clusters"].to_list() == compared


def test_the_finding_says_what_the_clusters_of_ratings_are(cli, tmp_path):
    answers = ["aaa", "aaa", "aab", "bbb", "bbb"]
    rows = [(f"c{cell}", f"r{rater}", answer) for cell, row in enumerate(answers) for rater, answer in enumerate(row)]
    pl.DataFrame(rows, ["cell", "rater", "type"], orient="row").write_csv(tmp_path / "ratings.csv")
    cli.table("import", "ratings", tmp_path / "s.duckdb", tmp_path / "ratings.csv")
    said = " ".join(cli("cluster", tmp_path / "s.duckdb", "--method", "kmodes", "--jobs", 1).messages.split())
    assert "commonest answers are a (3 cells), b (2 cells)." in said
    assert "in the cluster, is 1." in said


def test_a_lone_cell_is_not_a_stable_cluster(cli, measured):
    cli.table("cluster", measured, "--method", "ward", "-k", 30, "--resamples", 5, "--jobs", 1)
    clusters = last_run(measured).table("clusters")
    assert clusters["stability"].is_null().equals(clusters["cells"] == 1)


def test_patchseq_families_are_found_without_their_labels(cli, real_data, tmp_path):
    study, stem = tmp_path / "p.duckdb", real_data / "patchseq" / "m1_patchseq"
    cli.table("import", "cells", study, f"{stem}_meta_data.csv", "--id", "Cell")
    for source in ("ephys", "morph"):
        cli.table("import", "measurements", study, f"{stem}_{source}_features.csv", "--source", source)
    table = cli.table("cluster", study, "--method", "affinity", *FAMILIES, "--resamples", 0, "--jobs", 1)

    families = dict(cli.sql(study, "select cell, value from cell_attributes where name = 'RNA family'"))
    named = {cluster: families[cell] for cell, cluster, _ in table.filter("is_exemplar").rows()}
    accuracy = np.mean(
        [families[cell] == named[cluster] for cell, cluster, _ in table.filter(is_exemplar=False).rows()]
    )
    assert accuracy >= 0.8
    assert len(named) <= 15
    assert chosen(study, "exemplar_accuracy") == pytest.approx((accuracy,))


def test_cells_that_lack_a_source_are_listed_and_clusters_can_be_saved(cli, measured):
    arguments = ("cluster", measured, "--method", "ward", "--target", "type", "--save-as", "group")
    table = cli.table(*arguments)
    assert chosen(measured, "clusters", "adjusted_rand") == (3, 1)
    assert cli.sql(measured, "select name from cluster_exclusions") == [("035",)]
    saved = cli.sql(measured, "select cell, value::integer from cell_attributes where name = 'group' order by cell")
    assert saved == table.select("cell", "cluster").rows()
    assert cli.table(*arguments).equals(table)
    assert cli.sql(measured, "select count(*), bool_or(is_stale) from runs") == [(1, False)]
    assert "already has" in cli.refusal("cluster", measured, "--method", "ward", "--save-as", "Type")


def test_workers_give_the_same_result(cli, measured, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_SECONDS", -1)
    copy = measured.with_name("copy.duckdb")
    copy.write_bytes(measured.read_bytes())
    for study, jobs in ((measured, 1), (copy, 2)):
        cli.table("cluster", study, "--method", "kmeans", "-k", 5, "--resamples", 3, "--jobs", jobs)
    assert last_run(measured).table("clusters").equals(last_run(copy).table("clusters"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["dbscan"], "kmodes, kmeans, ward, affinity"),
        (["kmodes"], "no ratings"),
        (["ward", "--using", "genes"], "arbors, spikes"),
        (["ward", "--feature", "F1"], "measurements"),
        (["ward", "--classes", "a"], "--target"),
        (["ward", "-k", 36], "35; not 36"),
        (["affinity", "--preference", 3], "negative"),
    ],
)
def test_refusals(cli, measured, options, message):
    assert message in cli.refusal("cluster", measured, "--method", *options)


def test_the_page_clusters_measurements_and_shows_every_view(measured, page):
    with serving(measured) as server:
        visit(page, f"{server.url}/clusters")
        page.get_by_role("button", name="Cluster", exact=False).last.click()
        page.get_by_text("Affinity propagation on arbors and spikes puts 35 cells").wait_for()
        for tab, shown in [
            ("Exemplars", "The exemplars' measurements"),
            ("Heat map", "A column is a cell"),
            ("Components", "pair by pair"),
            ("Preference", "The sweep of the preference"),
            ("Labels", "exemplar accuracy is 1.00"),
            ("Method", "the smallest similarity"),
            ("Cells", "Save as a cell attribute"),
        ]:
            page.get_by_role("tab", name=tab).click()
            page.get_by_text(shown).first.wait_for()
            settle(page)
        page.get_by_role("button", name="Save").click()
        page.get_by_text("35 cells now have the attribute").wait_for()


def test_the_page_draws_the_papers_pictures_of_ratings(cli, gardener_ratings, page):
    cli.table("cluster", gardener_ratings, "--method", "kmodes", "--feature", "F1")
    cli.table("cluster", gardener_ratings, "--method", "kmeans", "--jobs", 1)
    with serving(gardener_ratings) as server:
        address = f"{server.url}/clusters?clustering="
        assert "Votes in each category" in visit(page, f"{address}k-means on the vote counts")
        assert "Each rater's answer to F1" in visit(page, f"{address}k-modes on the answers to F1")
        page.get_by_role("button", name="Cluster 2:").click()
        page.get_by_text("Save as a cell attribute").wait_for()
        assert "intralaminar (" in page.get_by_test_id("stMain").inner_text().partition(", then")[0]
        page.get_by_role("tab", name="Clusters").click()
        page.get_by_text("Each rater's answer to F1").wait_for()
        settle(page)
        page.get_by_test_id("stVegaLiteChart").click(position={"x": 200, "y": 200})
        page.wait_for_url("**/cells?*cell=*")
