"""Who is at the dashboard, and which studies they may open."""

import os
from pathlib import Path

from petilla.access.invitations import Invitation, Role, invitations, issue
from petilla.studies import list_studies, studies_folder

# The gate sets this header on every request that it lets in, and removes any that came with the request.
VISITOR_HEADER = "x-petilla-visitor"
OWNER = "owner"
FIRST_ORGANISER = "first organiser"


def served() -> Path:
    """What this server offers: one study, or the folder of studies."""
    return Path(os.environ.get("PETILLA_STUDY") or studies_folder())


def _scopes() -> list[Path]:
    return list(dict.fromkeys([served(), *(path.resolve() for path in list_studies().values())]))


def find(digest: str) -> Invitation | None:
    """The invitation behind a digest, or for `OWNER` that of whoever sits at the server's own computer."""
    if digest == OWNER:
        return Invitation(served(), OWNER, "", Role.organiser, "")
    return next((found for scope in _scopes() if (found := invitations(scope).get(digest))), None)


def studies_of(visitor: Invitation) -> dict[str, Path]:
    return {name: path for name, path in list_studies().items() if visitor.scope in (served(), path.resolve())}


def first_organiser_key() -> str | None:
    """A new key to everything served, unless an organiser of all that has been invited by name or has signed in."""
    if "PETILLA_STUDY" not in os.environ:
        served().mkdir(parents=True, exist_ok=True)
    organisers = [known for known in invitations(served()).values() if known.role is Role.organiser]
    if any(known.first_used_at or known.name != FIRST_ORGANISER for known in organisers):
        return None
    return issue(served(), FIRST_ORGANISER, Role.organiser)
