import pytest

from data.errors import InputError
from data.schemes import build_scheme, read_scheme
from petilla.contents.ratings import load_scheme
from petilla.panels import rounds
from petilla.panels.progress import agreement_so_far, rater_progress
from petilla.panels.questions import Answer
from petilla.panels.raters import enrol, set_included
from petilla.panels.schemes import change_scheme
from queries.errors import StudyError
from queries.study import release_all
from tests.panels.studies import BASKET, MARTINOTTI, UNCHARACTERIZED, desk_of, give, open_panel, rate_all


@pytest.fixture
def study(tmp_path):
    opened = open_panel(tmp_path, repeats=1)
    opened.hold()
    yield opened
    release_all()


def rows(study, table, *columns):
    return sorted(study.read("study.table", table=table).select(columns).rows(), key=str)


def test_an_answer_that_a_change_hides_is_cleared_and_its_history_kept(study):
    desk = desk_of(study, "ann")
    give(desk, MARTINOTTI)
    give(desk, MARTINOTTI)
    give(desk, MARTINOTTI | {"F1": "intralaminar"})
    assert dict(rows(study, "ratings", "feature", "category")) == BASKET | {"F3": "displaced", "F5": "Martinotti"}
    history = study.read("study.table", table="rating_history").sort("entry")
    assert history.height == 8
    assert history.filter(feature="F4")["category"].to_list() == ["ascending", None]
    give(desk, MARTINOTTI | UNCHARACTERIZED)
    assert dict(rows(study, "ratings", "feature", "category")) == UNCHARACTERIZED


def test_two_tabs_leave_one_consistent_set_of_answers(study):
    one, other = desk_of(study, "ann"), desk_of(study, "ann")
    give(one, MARTINOTTI)
    give(other, BASKET)
    assert dict(rows(study, "ratings", "feature", "category")) == BASKET


def test_free_text_is_kept_as_typed_and_an_unknown_category_is_refused(study):
    desk, text = desk_of(study, "ann"), "'); drop table raters; -- <b>µ</b>"
    desk.save({"F6": Answer("characterized"), "F5": Answer("other", f" {text} ")})
    with pytest.raises(InputError, match="no longer in the scheme"):
        give(desk, {"F6": "maybe"})
    assert rows(study, "ratings", "feature", "comment") == [("F5", text), ("F6", None)]


def test_skipped_cells_come_back_and_a_rater_resumes_where_they_stopped(study):
    desk = desk_of(study, "ann")
    desk.go_on()
    give(desk, BASKET)
    desk.go_on()
    give(desk, {"F6": "characterized"})
    resumed = desk_of(study, "ann")
    assert (resumed.place, resumed.finished, resumed.answers[2]) == (2, {1}, {"F6": Answer("characterized")})
    visited = []
    while resumed.showing:
        visited.append(resumed.place)
        give(resumed, UNCHARACTERIZED)
        resumed.go_on()
    assert visited == [2, 3, 4, 0]
    resumed.go_back()
    resumed.go_back()
    assert resumed.place == 4
    assert desk_of(study, "ann").showing is None


def test_a_hidden_repeat_is_asked_afresh_and_casts_no_second_vote(study):
    rate_all(study, "ann", lambda showing: UNCHARACTERIZED if showing.is_repeat else BASKET)
    assert set(rows(study, "majority_labels", "feature", "category", "raters")) == {(*row, 1) for row in BASKET.items()}
    assert study.read("agreement.readings").filter(feature="F6")["category"].to_list() == [
        "characterized",
        "uncharacterized",
    ]


def test_a_closed_panel_takes_no_answer_even_from_a_screen_that_was_open(study):
    desk = desk_of(study, "ann")
    rounds.set_open(study, False)
    with pytest.raises(StudyError, match="has just been changed"):
        give(desk, BASKET)
    with pytest.raises(InputError, match="closed"):
        give(desk_of(study, "ann"), BASKET)
    assert rows(study, "rating_history", "entry") == []
    rounds.set_open(study, True)
    give(desk_of(study, "ann"), BASKET)
    assert len(rows(study, "ratings", "cell")) == 5


def test_a_preview_saves_nothing(study):
    assert len(rate_all(study, None, lambda _: BASKET).finished) == 5
    assert rows(study, "rating_history", "entry") == []


@pytest.mark.parametrize("repeated", [0, 4], ids=["no repeat", "every cell repeated"])
def test_a_second_round_leaves_the_first_intact_until_it_is_counted(study, repeated):
    rounds.change_cells(study, rounds.drawable_cells(study), repeated)
    rate_all(study, "ann", lambda _: BASKET)
    rate_all(study, "bob", lambda showing: MARTINOTTI if showing.cell == "secret2" else BASKET)
    first, repeats = rows(study, "ratings", "cell", "rater", "feature", "category"), study.read("agreement.readings")
    assert rounds.disputed_cells(study, ["F2", "F6"], 0.67) == []
    assert rounds.disputed_cells(study, ["F5"], 0.5) == ["secret2"]

    rounds.start_round(study, ["secret2"], is_revision=True)
    assert desk_of(study, "ann").answers == [{}]
    rate_all(study, "ann", lambda _: MARTINOTTI)
    assert rows(study, "ratings", "cell", "rater", "feature", "category") == first
    assert study.read("agreement.readings").equals(repeats)

    rounds.set_counted(study, [1, rounds.panel_rounds(study)[-1].round])
    assert study.read("ratings.majority", feature="F5").row(2) == ("secret2", "Martinotti", 2, 2, False)
    rounds.set_counted(study, [1])
    assert rows(study, "ratings", "cell", "rater", "feature", "category") == first


def test_progress_and_agreement_so_far(study):
    enrol(study, ["cat", "ANN"])
    rate_all(study, "ann", lambda showing: BASKET if showing.cell < "secret2" else MARTINOTTI)
    rate_all(study, "bob", lambda showing: BASKET if showing.cell < "secret1" else MARTINOTTI)
    give(desk_of(study, "cat"), {"F6": "characterized"})
    progress = rater_progress(study, rounds.panel_rounds(study)[0]).select("rater", "finished", "begun", "cells")
    assert progress.rows() == [("ann", 5, 0, 5), ("bob", 5, 0, 5), ("cat", 0, 1, 5)]

    # They agree on 3 of 4 cells, and 3 of their 8 answers are basket: pi = (3/4 - 34/64) / (1 - 34/64).
    so_far = agreement_so_far(study, 1).rows_by_key("feature", unique=True)
    assert so_far["F5"] == (4, 0.75, pytest.approx(7 / 15), None)
    assert so_far["F6"][:3] == (4, 1.0, None) and "undefined" in so_far["F6"][3]
    set_included(study, {"bob": False})
    assert agreement_so_far(study, 1).filter(feature="F5").row(0)[1:3] == (0, None)


def test_changing_the_cells_keeps_the_repeats_and_refuses_what_cannot_be_shown(study):
    (repeated,) = [cell for cell, is_repeated in rounds.round_cells(study, 1).items() if is_repeated]
    rounds.change_cells(study, rounds.drawable_cells(study), 2)
    assert rounds.round_cells(study, 1)[repeated] and sum(rounds.round_cells(study, 1).values()) == 2
    for cells, repeats, message in [
        ([], 0, "at least one"),
        (["x"], 0, "see nothing of x"),
        (["secret0"], 2, "only 1"),
    ]:
        with pytest.raises(InputError, match=message):
            rounds.change_cells(study, cells, repeats)
    with pytest.raises(StudyError, match="opened already"):
        rounds.start_round(study, ["secret0"])


def test_a_scheme_may_grow_but_not_orphan_an_answer(study):
    def edited(feature, **changes):
        fields = read_scheme("gardener").model_dump()
        fields["features"][feature] |= changes
        return build_scheme(fields, "test")

    give(desk_of(study, "ann"), BASKET)
    with pytest.raises(StudyError, match="lacks the category common basket"):
        change_scheme(study, edited(4, categories=["basket"]))
    with pytest.raises(InputError, match="F5 would not have been asked"):
        change_scheme(study, edited(4, asked_if={"F1": ["translaminar"]}))
    assert load_scheme(study) == read_scheme("gardener")
    change_scheme(study, edited(3, asked_if={}))
    assert desk_of(study, "ann").finished == set()


def test_attributes_that_name_the_cell_are_not_offered(study, cli, tmp_path):
    (tmp_path / "cells.csv").write_text("cell,file,layer\nsecret0,a7,IV\nsecret1,b8,V\n")
    cli.table("import", "cells", study.path, tmp_path / "cells.csv", "--id", "cell", "--alias", "file")
    assert rounds.showable_attributes(study) == ["layer"]
