import re

from playwright.sync_api import expect

from petilla.access.invitations import Role
from petilla.access.people import invite
from petilla.contents.ratings import load_scheme
from petilla.panels import rounds
from tests.browser import new_page, serving, settle, visit
from tests.panels.studies import open_panel, scanned_study

expect.set_options(timeout=60_000)


def click(page, name, role="button"):
    page.get_by_role(role, name=re.compile(f"{name}$")).click()
    settle(page)


def at_cell(page, number):
    expect(page.locator(".count")).to_contain_text(f"Cell {number} ·")
    expect(page.get_by_role("button", name="Skip")).to_be_enabled()


def rate(page, number, keys):
    at_cell(page, number)
    for key in [*keys, "Enter"]:
        page.keyboard.press(key)


def test_a_whole_small_panel(tmp_path, browser, page, cli):
    study = scanned_study(tmp_path, cells=2)
    (tmp_path / "traced.swc").write_text("1 1 0 0 0 5 -1\n2 2 0 -200 0 1 1\n3 3 80 60 10 1 1\n")
    (tmp_path / "cells.csv").write_text(
        "cell,layer,type\ntraced,<b>IV</b>,basket\nsecret0,<b>IV</b>,x\nsecret1,<b>IV</b>,y\n"
    )
    cli.table("import", "morphologies", study.path, tmp_path / "traced.swc", "--jobs", 1)
    cli.table("import", "cells", study.path, tmp_path / "cells.csv")
    with serving(study.path, "--shared") as server:
        page.goto(invite(study.path, ["head"], Role.organiser, server.url)["link"][0])
        visit(page, f"{server.url}/panel?tab=Scheme")
        for box, text in (("Question", "Can you judge it?"), ("Short name", "clear")):
            page.get_by_role("textbox", name=box).nth(5).fill(text)
            page.keyboard.press("Enter")
            settle(page)
        click(page, "Save the scheme")
        expect(page.get_by_text("The scheme is saved.")).to_be_visible()
        assert load_scheme(study).features[5].question == "Can you judge it?"
        assert load_scheme(study).features[0].asked_if == {"clear": ["characterized"]}
        assert load_scheme(study).features[3].asked_if == {"F1": ["translaminar"], "F3": ["displaced"]}

        click(page, "Cells", "tab")
        page.get_by_role("combobox", name="Attributes that raters see").click()
        page.get_by_role("option", name="layer").click()
        page.keyboard.press("Escape")
        page.get_by_role("spinbutton", name="Hidden repeats").fill("1")
        page.keyboard.press("Enter")
        expect(page.get_by_text("3 cells and 1 repeat")).to_be_visible()
        click(page, "Open the panel")
        expect(page.get_by_text("on 3 cells, is open")).to_be_visible()

        visit(page, f"{server.url}/people")
        page.get_by_role("textbox", name="Names").fill("Ann\nBob")
        click(page, "Make links")
        expect(page.get_by_test_id("stCode")).to_have_count(2)
        ann, bob = new_page(browser), new_page(browser)
        for rater, link in zip((ann, bob), page.get_by_test_id("stCode").all_inner_texts(), strict=True):
            rater.goto(link.strip())

        at_cell(ann, 1)
        expect(ann.locator(".facts")).to_have_text("layer <b>IV</b>")
        expect(ann.get_by_role("radio")).to_have_count(2)
        for category in ("characterized", "translaminar", "intracolumnar", "displaced", "ascending", "intralaminar"):
            ann.get_by_role("radio", name=category, exact=True).click()
        expect(ann.get_by_role("radio", name="ascending")).to_be_hidden()
        expect(ann.locator(".definitions")).not_to_be_empty()
        expect(ann.get_by_role("button", name="Next")).to_be_disabled()
        ann.keyboard.press("0")
        ann.keyboard.type("rare cell 1")
        ann.keyboard.press("Enter")
        at_cell(ann, 2)
        assert cli.sql(study.path, "select feature, comment from ratings where feature in ('F4', 'F5')") == [
            ("F5", "rare cell 1")
        ]
        ann.keyboard.press("ArrowLeft")
        at_cell(ann, 1)
        expect(ann.get_by_role("textbox")).to_have_value("rare cell 1")
        ann.keyboard.press("Enter")
        at_cell(ann, 2)
        ann.keyboard.press("s")
        rate(ann, 3, "11115")
        at_cell(ann, 4)
        ann.reload()
        rate(ann, 4, "11115")
        rate(ann, 2, "11115")
        for number in range(1, 5):
            rate(bob, number, "2")
        for rater in (ann, bob):
            expect(rater.get_by_text("You have rated every cell")).to_be_visible()

        assert "Finished: 2 of 2 raters" in visit(page, f"{server.url}/panel")
        first = cli.sql(study.path, "from ratings order by all")
        assert len(first) == 3 * 5 + 3
        click(page, "Another round", "tab")
        click(page, "Open a new round on them")
        expect(page.get_by_text("The second round, on 3 cells, is open")).to_be_visible()
        expect(page.get_by_role("button", name="Open a new round")).to_be_disabled()
        bob.reload()
        rate(bob, 1, "11115")
        at_cell(bob, 2)
        click(page, "Close the panel")
        expect(page.get_by_text("is closed")).to_be_visible()
        bob.keyboard.press("2")
        expect(bob.get_by_text("that one was not saved")).to_be_visible()
        assert cli.sql(study.path, "from ratings order by all") == first

        visit(page, f"{server.url}/panel?tab=What+counts")
        page.get_by_text("The second round (number 3): 1 cell, 1 rater").click()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved.")).to_be_visible()
        assert cli.sql(study.path, "select count(*) from ratings where round = 3") == [(5,)]


def test_a_choice_made_while_the_server_is_down_is_saved_when_it_returns(tmp_path, page, cli):
    study = open_panel(tmp_path)
    with serving(study.path, "--shared") as server:
        page.goto(invite(study.path, ["ann"], Role.rater, server.url)["link"][0])
        at_cell(page, 1)
        page.keyboard.press("s")
        at_cell(page, 2)
        server.process.kill()
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved yet")).to_be_attached()
    expect(page.locator(".count")).to_contain_text("Cell 2 ·")
    with serving(study.path, "--shared", port=int(server.url.rpartition(":")[2])):
        at_cell(page, 3)
    assert cli.sql(study.path, "select category from ratings") == [("uncharacterized",)]


def test_a_tracing_after_a_scan_has_its_grid_and_column(tmp_path, page, cli):
    study = open_panel(tmp_path, cells=1)
    (tmp_path / "traced.swc").write_text("1 1 0 0 0 5 -1\n2 2 0 -200 0 1 1\n")
    cli.table("import", "morphologies", study.path, tmp_path / "traced.swc", "--jobs", 1)
    with serving(study.path, "--shared") as server:
        page.goto(invite(study.path, ["ann"], Role.rater, server.url)["link"][0])
        at_cell(page, 1)
        rounds.change_cells(study, ["traced"], 0)
        page.keyboard.press("s")
        for guide in ("Grid", "Column"):
            expect(page.get_by_role("button", name=guide)).to_have_attribute("aria-pressed", "true")


def test_an_unsaved_scheme_and_unsent_links_are_not_lost(tmp_path, page):
    study = scanned_study(tmp_path, cells=1)
    before = load_scheme(study)
    with serving(study.path) as server:
        visit(page, f"{server.url}/panel?tab=Scheme")
        page.get_by_role("textbox", name="Question").first.fill("One layer?")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Not saved yet")).to_be_visible()
        click(page, "Cells", "tab")
        expect(page.get_by_text("changes to the scheme are not saved")).to_be_visible()
        click(page, "Scheme", "tab")
        click(page, "Save the scheme")
        expect(page.get_by_text("The scheme is saved.")).to_be_visible()
        assert load_scheme(study).features[0].question == "One layer?"
        assert load_scheme(study).features[1:] == before.features[1:]

        visit(page, f"{server.url}/people")
        for names, shown in (("Ann\nBob", 2), ("Bob\nCy", 3)):
            page.get_by_role("textbox", name="Names").fill(names)
            click(page, "Make links")
            expect(page.get_by_test_id("stCode")).to_have_count(shown)
