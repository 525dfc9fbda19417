import polars as pl
import pytest

from tests.browser import serving, settle, visit

LINKED = [("a", "x"), ("b", "y")]


def ratings_study(cli, folder, rows, features):
    pl.DataFrame(rows, ["rater", "cell", *features], orient="row").write_csv(folder / "ratings.csv")
    cli.table("import", "ratings", folder / "s.duckdb", folder / "ratings.csv")
    return folder / "s.duckdb"


@pytest.fixture
def birds(cli, tmp_path):
    """Ann's colour follows the size; Bo's does not; Cy never gave a colour; Di rated one cell."""
    rows = [("Ann", str(n), *LINKED[n % 2]) for n in range(40)]
    rows += [("Bo", str(n), "ab"[n % 2], "xy"[n // 2 % 2]) for n in range(40)]
    rows += [("Cy", str(n), "a", None) for n in range(5)] + [("Di", "0", "a", "x")]
    return ratings_study(cli, tmp_path, rows, ["size", "colour"])


def test_gardener_graphs_and_scores_match_the_reference(cli, gardener_ratings, reference):
    expected = pl.read_csv(reference / "gardener-networks.csv", schema_overrides={"rater": pl.String})
    arcs = cli.table("networks", gardener_ratings, "--jobs", 1)
    assert arcs.columns == ["rater", "parent", "child"]
    graphs = arcs.group_by("rater").agg(greedy_arcs=pl.format("{}>{}", "parent", "child").sort().str.join(" "))
    assert graphs.join(expected, ["rater", "greedy_arcs"]).height == 42
    expected = expected.unique("rater", maintain_order=True)
    greedy, exact = (
        cli.table("networks", gardener_ratings, "--search", search, "--show", "raters", "--jobs", 1)
        for search in ("greedy", "exact")
    )
    assert greedy["log_k2"].to_list() == pytest.approx(expected["greedy_log_k2"].to_list(), abs=1e-6)
    assert exact["log_k2"].to_list() == pytest.approx(expected["best_log_k2"].to_list(), abs=1e-6)
    assert (greedy["gap"] > 0).sum() == 41


def test_evidence_that_the_scheme_forbids_is_impossible(cli, gardener_ratings):
    evidence = ["--evidence", "F1=intralaminar", "--evidence", "F4=ascending"]
    assert "impossible: F4 is not asked" in cli.refusal("networks", gardener_ratings, *evidence)


def test_stored_networks_come_back_whole_under_pseudonyms(cli, gardener_ratings):
    from analytics.networks.network import Network
    from analytics.networks.variables import Variables
    from petilla import runs
    from petilla.contents.ratings import load_ratings
    from petilla.exploring.networks import load_panel
    from petilla.studies import open_study
    from queries.pseudonyms import PseudonymousStudy

    cli.table("networks", gardener_ratings)
    study = open_study(gardener_ratings)
    variables, raters, schools = load_panel(runs.stored(PseudonymousStudy(study.path), "networks")[0])
    ratings, pseudonyms = load_ratings(study), dict(study.read("ratings.raters").select("rater", "pseudonym").rows())
    for rater, codes in zip(ratings.raters, ratings.codes.swapaxes(0, 1), strict=True):
        stored = raters[pseudonyms[rater]]
        fitted = Network.fit(stored.parents, Variables.of(ratings.features).complete_rows(codes), variables.sizes)
        assert [counts.tolist() for counts in stored.counts] == [counts.tolist() for counts in fitted.counts]
    assert sum(school.counts[0].sum() for school in schools.values()) == 42 * 320


def test_any_scheme_with_blanks(cli, birds):
    outcome = cli("networks", birds, "--format", "csv")
    assert outcome.output.split() == ["rater,parent,child", "Ann,size,colour"]
    assert "5 partial ratings" in outcome.messages
    assert "Rater Cy: no network" in outcome.messages
    assert "Rater Di: no school" in outcome.messages
    assert cli.table("networks", birds, "--show", "edges").row(0)[:4] == ("size", "colour", 1, 3)


def test_posteriors_are_null_for_a_rater_to_whom_the_evidence_is_impossible(cli, birds):
    rows = cli.table("networks", birds, "--evidence", "colour=y").filter(category="b")
    assert rows.select("rater", "probability").rows() == [("Ann", 1), ("Bo", 0.5), ("Di", None)]
    assert "Choose from: x, y" in cli.refusal("networks", birds, "--evidence", "colour=z")


def test_schools_say_what_sets_them_apart(cli, tmp_path):
    rows = [(f"r{r}", str(n), *(("a", "x") if r > 2 else LINKED[n % 2])) for r in range(5) for n in range(20)]
    table = cli.table("networks", ratings_study(cli, tmp_path, rows, ["size", "colour"]), "--show", "schools")
    assert table.filter(feature="size", category="a").select("school", "share", "others_share").rows() == [
        (1, 0.5, 1),
        (2, 1, 0.5),
    ]


def test_a_panel_without_arcs_is_still_summarised(cli, tmp_path):
    from petilla import runs
    from petilla.studies import open_study
    from petilla.summaries import networks as summary

    study = ratings_study(cli, tmp_path, [("Ann", str(n), "a", "x") for n in range(3)], ["size", "colour"])
    assert cli("networks", study, "--format", "csv", "--resamples", 0).output.split() == ["rater,parent,child"]
    run = runs.stored(open_study(study))[0]
    assert "no arcs" in summary.finding(run)
    assert "bootstrap" not in summary.methods(run)
    assert all(figure.chart.to_dict() for figure in summary.figures(run))


def test_export_writes_both_formats(cli, birds, tmp_path):
    cli.table("networks", birds, "--export", tmp_path / "out")
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert names == {
        f"{n}.{kind}" for n in ("rater_Ann", "rater_Bo", "rater_Di", "school_1") for kind in ("bif", "xdsl")
    }
    assert "probability ( colour | size )" in (tmp_path / "out" / "rater_Ann.bif").read_text()


@pytest.mark.parametrize(
    ("features", "search", "message"),
    [(1, "greedy", "has 1 feature."), (13, "exact", "limited to 12 features"), (41, "greedy", "limited to 40")],
)
def test_limits(cli, tmp_path, features, search, message):
    rows = [(rater, str(n), *["ab"[n % 2]] * features) for rater in ("Ann", "Bo") for n in range(6)]
    study = ratings_study(cli, tmp_path, rows, [f"question {n}" for n in range(features)])
    assert message in cli.refusal("networks", study, "--search", search)


def test_a_wide_scheme_has_greedy_graphs_and_no_known_best(cli, tmp_path):
    rows = [(str(r), str(n), *["ab"[(n + r) % 3 % 2]] * 20) for r in range(3) for n in range(30)]
    study = ratings_study(cli, tmp_path, rows, [f"question {n}" for n in range(20)])
    assert cli.table("networks", study, "--resamples", 5).height == 3 * 19
    assert cli.table("networks", study, "--resamples", 5, "--show", "raters")["best_log_k2"].count() == 0


def test_page_answers_a_click_on_evidence(cli, gardener_ratings, page):
    cli.table("networks", gardener_ratings)
    with serving(gardener_ratings) as server:
        assert "42 raters have 30 structures" in visit(page, f"{server.url}/networks")
        page.get_by_text("Raters 2, 5, 15").wait_for()
        assert "41 of 42 raters" in visit(page, f"{server.url}/networks?tab=Greedy+or+exact")
        assert "School 2." in visit(page, f"{server.url}/networks?tab=Schools+of+thought")
        assert "Maximum-likelihood table" in visit(page, f"{server.url}/networks?tab=One+rater")
        visit(page, f"{server.url}/networks?tab=What+if")
        page.get_by_text("Martinotti", exact=True).click()
        page.get_by_text("F5: Martinotti").wait_for(state="detached")
        page.get_by_text("uncharacterized", exact=True).click()
        page.get_by_text("This evidence is impossible: F5 is not asked").wait_for()
        settle(page)
