import re
import shlex

import pytest
import typer.main

from docs import commands
from petilla import ROOT
from petilla.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = dict(commands.leaves(typer.main.get_command(app), "petilla"))


def test_the_command_reference_is_current():
    assert commands.PAGE.read_text() == commands.page(), "run python -m docs.commands"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_shown_commands_and_options_exist(page):
    text = page.read_text()
    links = [link.partition("#")[0] for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)]
    assert [link for link in links if not (page.parent / link).exists()] == []
    for line in re.findall(r"^petilla [a-z].*", text.replace("\\\n", " "), re.MULTILINE):
        command = next(command for words, command in COMMANDS.items() if f"{line} ".startswith(f"{words} "))
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word.partition("=")[0] for word in shlex.split(line, comments=True) if word[:2] == "--"} <= known, line
