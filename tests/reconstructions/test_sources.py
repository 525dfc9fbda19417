import zipfile

import pytest

from data import sources
from data.errors import InputError
from data.sources import SourceFile, Sources


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(("name", "cell"), [("a/007.swc", "007"), ("x.1.CNG.swc", "x.1"), ("b.v2.ASC", "b.v2")])
def test_a_cell_is_named_after_its_file(name, cell):
    assert SourceFile(name, "").cell == cell


def test_folders_and_zips_are_walked_past_their_litter(tmp_path):
    (tmp_path / "basket").mkdir()
    for name in ("basket/a.SWC", "basket/._a.SWC", "notes.txt"):
        (tmp_path / name).write_text("a")
    pack(tmp_path / "more.zip", {"L4\\c.swc": "c", "b.swc": "b", "__MACOSX/b.swc": "", "readme": ""})
    found = Sources([tmp_path], [".swc"])
    assert len(found) == 3
    assert [file[:3] for file in found] == [
        ("L4/c.swc", "L4", b"c"),
        ("b.swc", "more", b"b"),
        ("basket/a.SWC", "basket", b"a"),
    ]


def test_a_bad_file_does_not_stop_the_rest(tmp_path):
    (tmp_path / "broken.zip").write_text("no archive")
    archive = pack(tmp_path / "cells.zip", {"a.swc": "damaged", "big.swc": "x" * 11, "c.swc": "fine", "in.zip": ""})
    archive.write_bytes(archive.read_bytes().replace(b"damaged", b"DAMAGED"))
    broken, damaged, big, fine, inner = Sources([tmp_path], [".swc"], max_file_bytes=10)
    assert "not a zip file" in broken.problem
    assert "Bad CRC" in damaged.problem
    assert "past the limit" in big.problem
    assert "ZIP inside a ZIP" in inner.problem
    assert (fine.content, fine.problem) == (b"fine", None)


def test_the_limit_on_a_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 5)
    (refused,) = Sources([pack(tmp_path / "cells.zip", {"a.swc": "abc", "b.swc": "abc"})], [".swc"])
    assert (refused.name, refused.content) == ("cells.zip", b"")
    assert "past the limit" in refused.problem


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"No \.swc file is in"):
        Sources([tmp_path], [".swc"])
    with pytest.raises(InputError, match=r"There is no file or folder .*gone"):
        Sources([tmp_path / "gone"], [".swc"])
