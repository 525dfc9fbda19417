"""Personal links. Only their hashes are kept, in an owner-only file beside the study that they open."""

import fcntl
import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from data.errors import InputError


class Role(StrEnum):
    organiser = "organiser"
    viewer = "viewer"
    rater = "rater"


class Invitation(NamedTuple):
    """`scope` is the study that it opens, or a folder for all the studies in it. Times are UTC."""

    scope: Path
    digest: str
    name: str
    role: Role
    created_at: str
    first_used_at: str | None = None


def digest_of(key: str) -> str:
    """A key has 256 random bits, so a plain hash cannot be searched."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def link(address: str, key: str) -> str:
    return f"{address.rstrip('/')}/join?key={key}"


def _file(scope: Path) -> Path:
    return scope / ".access" if scope.is_dir() else scope.with_name(f"{scope.name}.access")


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M")


@lru_cache(maxsize=64)
def _parsed(scope: Path, content: bytes) -> dict[str, Invitation]:
    try:
        rows = [Invitation(scope, **row | {"role": Role(row["role"])}) for row in json.loads(content)]
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{_file(scope)} is damaged. Delete it, and invite everyone again.") from error
    return {invitation.digest: invitation for invitation in rows}


def invitations(scope: Path) -> dict[str, Invitation]:
    """The links that work now, by digest. The file is read each time, so a revocation holds at once."""
    try:
        return _parsed(scope, _file(scope).read_bytes())
    except FileNotFoundError:
        return {}


@contextmanager
def _editing(scope: Path) -> Iterator[dict[str, Invitation]]:
    """The invitations to change. Other threads and processes wait, and readers see the old file or the new."""
    file = _file(scope)
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        edited = dict(invitations(scope))
        yield edited
        rows = [{key: value for key, value in row._asdict().items() if key != "scope"} for row in edited.values()]
        with TemporaryDirectory(prefix=".access-", dir=file.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.touch(0o600)
            with draft.open("w") as stream:
                json.dump(rows, stream, indent=1)
                stream.flush()
                os.fsync(stream)
            draft.replace(file)
        os.fsync(folder)
    finally:
        os.close(folder)


def issue(scope: Path, name: str, role: Role) -> str:
    """A new key for this person in this role. Their earlier one stops working."""
    key = secrets.token_urlsafe(32)
    with _editing(scope) as edited:
        for old in [old for old in edited.values() if (old.name.casefold(), old.role) == (name.casefold(), role)]:
            del edited[old.digest]
        edited[digest_of(key)] = Invitation(scope, digest_of(key), name, role, _now())
    return key


def revoke(invitation: Invitation) -> None:
    with _editing(invitation.scope) as edited:
        edited.pop(invitation.digest, None)


def mark_used(invitation: Invitation) -> None:
    with _editing(invitation.scope) as edited:
        if invitation.digest in edited:
            edited[invitation.digest] = invitation._replace(first_used_at=_now())
