import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from data.errors import InputError
from data.images import read_picture
from petilla.studies import open_study


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def shown(content):
    return Image.open(io.BytesIO(read_picture(content).content))


def test_names_in_metadata_do_not_reach_raters():
    text, exif, image = PngImagePlugin.PngInfo(), Image.Exif(), Image.new("RGB", (8, 4), "white")
    text.add_text("Title", "chandelier")
    exif.update({0x010E: "chandelier", 0x0112: 6})
    for content in (saved(image, pnginfo=text), saved(image, "JPEG", exif=exif, comment="chandelier")):
        assert b"chandelier" in content and b"chandelier" not in read_picture(content).content
    assert shown(content).size == (4, 8)


@pytest.mark.parametrize(
    ("image", "kind", "greys"),
    [
        (Image.fromarray(np.array([[0, 1000, 4000]], np.uint16)), "TIFF", [0, 64, 255]),
        (Image.fromarray(np.array([[[0, 0, 0, 255], [0, 0, 0, 0]]], np.uint8)), "PNG", [0, 255]),
        (Image.fromarray(np.array([[False, True]])), "TIFF", [0, 255]),
        (Image.new("CMYK", (1, 1), (0, 0, 0, 255)), "TIFF", [0]),
        (Image.fromarray(np.array([[10, 200]], np.uint8)), "GIF", [10, 200]),
    ],
    ids=["16 bits", "ink on nothing", "1 bit", "CMYK", "palette"],
)
def test_scans_keep_their_look(image, kind, greys):
    assert np.asarray(shown(saved(image, kind)).convert("L"))[0].tolist() == greys


def test_a_large_scan_is_scaled_and_a_vast_one_refused_unread():
    assert shown(saved(Image.new("L", (8192, 100)))).size == (4096, 50)
    small = saved(Image.new("L", (1, 1)))
    for side in (12_500, 60_000):
        header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
        with pytest.raises(InputError, match="150 million pixels"):
            read_picture(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_importing_a_zip_then_again_then_a_new_version(cli, tmp_path):
    study, white, black = tmp_path / "s.duckdb", *(saved(Image.new("L", (9, 9), grey)) for grey in (255, 0))
    with zipfile.ZipFile(tmp_path / "scans.zip", "w") as archive:
        for name, content in {"007.PNG": white, "b.png": white, "cut.png": white[:45], "z/b.png": black}.items():
            archive.writestr(name, content)
    files = cli.table("import", "images", study, tmp_path / "scans.zip")
    assert files.columns == ["file", "cell", "status", "notes"]
    assert files.select("cell", "status").rows() == [
        ("007", "loaded"),
        ("b", "loaded"),
        ("cut", "refused"),
        ("b", "refused"),
    ]

    before = open_study(study).read("study.last_write").item()
    assert cli.table("import", "images", study, tmp_path / "scans.zip").equals(files)
    assert open_study(study).read("study.last_write").item() == before

    (tmp_path / "007.png").write_bytes(black)
    assert "--replace" in cli("import", "images", study, tmp_path / "007.png").messages
    cli.table("import", "images", study, tmp_path / "007.png", "--replace")
    (content,) = open_study(study).read("images.of_cells", cells=["007"])["content"]
    assert Image.open(io.BytesIO(content)).getextrema() == (0, 0)
