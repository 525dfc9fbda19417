"""Binary files with a few bytes changed or cut off: each is read, or refused with a message."""

import gzip
import io
import random
import zipfile
from contextlib import suppress

import h5py
import numpy as np
import polars as pl
import pytest
from PIL import Image

from data.errors import InputError
from data.images import read_picture
from data.morphology.formats import read_tracing
from data.recordings.formats import read_recording
from data.sources import Sources
from data.tables.reading import read_table
from tests.recordings.cells import abf1, voltage, write_nwb
from tests.study.test_fuzz import ROUNDS

REAL_ABF = "recordings/File_axon_5.abf"
TABLE = pl.DataFrame({"cell": ["1", "2"], "layer": ["IV", "V"]})


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def h5(file):
    with h5py.File(file, "w") as cell:
        cell["points"] = np.arange(24.0).reshape(6, 4)
        cell["structure"] = [[0, 1, -1], [1, 2, 0], [3, 2, 1]]


def archive(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(zipfile.ZipInfo("cells/a.swc"), "1 1 0 0 0 5 -1\n", zipfile.ZIP_DEFLATED)


def unpack(content, folder):
    (folder / "f.zip").write_bytes(content)
    return list(Sources([folder / "f.zip"], (".swc",)))


def table(content, _):
    return read_table("f", content)


FORMATS = {
    "h5": (lambda _: saved(h5), lambda content, _: read_tracing(content, ".h5")),
    "abf": (
        lambda _: abf1([[voltage(step, 1000) for step in (-50, 200)]], ["mV"], 1000, first=-50, increment=250),
        lambda content, _: read_recording("f.abf", content),
    ),
    "abf 2": (None, lambda content, _: read_recording("f.abf", content)),
    "nwb": (
        lambda folder: write_nwb(folder / "f.nwb", 1000).read_bytes(),
        lambda content, _: read_recording("f.nwb", content),
    ),
    "tiff": (
        lambda _: saved(lambda file: Image.new("I;16", (9, 9)).save(file, "TIFF")),
        lambda content, _: read_picture(content),
    ),
    "xlsx": (lambda _: saved(TABLE.write_excel), table),
    "parquet": (lambda _: saved(TABLE.write_parquet), table),
    "gzip": (lambda _: gzip.compress(TABLE.write_csv().encode(), mtime=0), table),
    "zip": (lambda _: saved(archive), unpack),
}


def damaged(content, chance):
    if chance.random() < 0.1:
        return content[: chance.randrange(len(content))]
    changed = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        changed[chance.randrange(min(len(content), chance.choice([200, 6000, 10**9])))] = chance.choice(b"\0\1\x7f\xff")
    return bytes(changed)


@pytest.mark.parametrize("name", FORMATS)
def test_damage_is_read_or_refused(name, tmp_path, request):
    make, read = FORMATS[name]
    sound = make(tmp_path) if make else (request.getfixturevalue("real_data") / REAL_ABF).read_bytes()
    assert read(sound, tmp_path)
    chance, crashes = random.Random(name), {}
    for number in range(ROUNDS // 20 if name == "nwb" else ROUNDS):
        try:
            with suppress(InputError):
                read(damaged(sound, chance), tmp_path)
        except (Exception, pl.exceptions.PanicException) as error:
            crashes.setdefault(repr(error)[:120], number)
    assert crashes == {}
