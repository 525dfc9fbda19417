"""Damaged copies of sound files: each is read, or refused with a message."""

import os
import random
from contextlib import suppress

import pytest

from data.errors import InputError
from data.morphology.formats import read_tracing
from data.ratings import checks, layouts
from data.recordings.formats import read_recording
from data.schemes import BUILT_IN, parse_scheme, read_scheme
from data.tables import features
from data.tables.cells import read_cell_table
from data.tables.kinds import guess_kind
from data.tables.reading import read_table

ROUNDS = int(os.environ.get("PETILLA_FUZZ_ROUNDS", 120))
PIECES = [*b',;\t\n\r" .-*^$#0()|<>', *"NA cell rater feature round is_simulated is_included 1e999 ^a$ ² é".split()]  # noqa: SIM905
GARDENER = read_scheme("gardener")


def ratings(content, scheme=None):
    answers = layouts.read_answers("f", content, scheme, layouts.Hints()).frame
    scheme = scheme or checks.infer_scheme("f", answers, None)
    answers, _ = checks.conform(answers, scheme)
    return checks.conflicts(answers), checks.not_asked(answers, scheme)


READERS = {
    "answers": (ratings, "cell,rater,feature,value,round\n1,A,t,x,1\n1,B,t,y,1\n2,A,u,3,2\n"),
    "matrix": (ratings, "cell,A,B\n1,x,y\n2,y,y\n"),
    "declared": (lambda content: ratings(content, GARDENER), "rater,cell,F1,F6\n1,a,None,uncharacterized\n"),
    "cells": (lambda content: read_cell_table("f", content, None, "file", None), "cell,file,layer\n1,a,IV\n2,b,V\n"),
    "features": (
        lambda content: features.read_feature_table("f", content, features.Hints()),
        "cell;Rin (MOhm);type\na;1,5;x\nb;200;y\n",
    ),
    "sweeps": (
        lambda content: read_recording("f.csv", content),
        "sweep,time (ms),voltage (mV),current (pA)\n0,0,-70,0\n0,0.1,-60,50\n0,0.2,-70,0\n",
    ),
    "swc": (
        lambda content: read_tracing(content, ".swc"),
        "1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 0 9 0 1 2\n4 3 4 9 0 1 2\n",
    ),
    "asc": (
        lambda content: read_tracing(content, ".asc"),
        '("CellBody" (CellBody) (0 0 0 1) (2 0 0 1) (1 2 0 1))\n((Axon) (1 3 0 1) (1 9 0 1) ((3 9 0 1) | (0 9 0 1)))',
    ),
    "guess": (lambda content: guess_kind(read_table("f", content)), "time,A,B\n1,x,y\n2,y,y\n"),
    "scheme": (
        lambda content: parse_scheme("f.toml", content),
        BUILT_IN["gardener"].read_text(),
    ),
}


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        piece, start = chance.choice(PIECES), chance.randrange(len(content) + 1)
        new = bytes([piece]) if isinstance(piece, int) else piece.encode()
        content = content[:start] + new * chance.randint(0, 1) + content[start + chance.choice([0, 0, 1, 5, 12]) :]
    return content


@pytest.mark.parametrize("name", READERS)
def test_damage_is_read_or_refused(name):
    read, sound = READERS[name]
    assert read(sound.encode()) is not None
    chance, crashes = random.Random(name), {}
    for _ in range(ROUNDS):
        content = damaged(sound.encode(), chance)
        try:
            with suppress(InputError):
                read(content)
        except Exception as error:
            crashes.setdefault(repr(error)[:80], content)
    assert crashes == {}
