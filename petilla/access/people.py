"""Inviting people and taking invitations back, for the People page and the commands alike."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from data.errors import InputError
from petilla.access.invitations import Invitation, Role, digest_of, invitations, issue, link, revoke
from petilla.names import match
from petilla.panels.raters import checked_name, enrol
from petilla.studies import open_study


def _scope(path: Path) -> Path:
    return path.resolve() if path.is_dir() else open_study(path).path


def invite(path: Path, names: Iterable[str], role: Role, address: str) -> pl.DataFrame:
    """`name, role, link` for each person. A rater becomes one of the study's raters, unless they are one already."""
    people = list({name.casefold(): name for name in map(checked_name, names)}.values())
    scope = _scope(path)
    if role is Role.rater:
        if scope.is_dir():
            raise InputError("A rater is invited to one study. Give its file instead of the folder.")
        people = enrol(open_study(scope), people)
    rows = [(name, role.value, link(address, issue(scope, name, role))) for name in people]
    return pl.DataFrame(rows, ["name", "role", "link"], orient="row")


def still_working(links: pl.DataFrame, invited: Iterable[Invitation]) -> pl.DataFrame:
    """The rows from `invite` whose links have been neither revoked nor replaced."""
    digests = {known.digest for known in invited}
    return links.filter(pl.Series([digest_of(made.rpartition("=")[2]) in digests for made in links["link"]]))


def listing(invited: Iterable[Invitation]) -> pl.DataFrame:
    columns = ("name", "role", "created_at", "first_used_at")
    rows = [(known.name, known.role.value, known.created_at, known.first_used_at) for known in invited]
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")


def revoke_all(path: Path, name: str) -> pl.DataFrame:
    """Revoke each link of one person, and list those that remain."""
    scope = _scope(path)
    invited = invitations(scope).values()
    person = match(name, dict.fromkeys(known.name for known in invited), "invited person")
    for known in invited:
        if known.name.casefold() == person.casefold():
            revoke(known)
    return listing(invitations(scope).values())
