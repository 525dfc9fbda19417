import csv
import io

import h5py
import morphio
import numpy as np
import pytest

from data.errors import InputError
from data.morphology.formats import SUFFIXES, read_tracing
from data.sources import Sources

ASC = """; a comment (with a bracket
(ImageCoords Filename "C:\\a (b);c.jpg" Merge 65535 65535 65535 0)
(Sections S1 "cell.DAT" 3 100 0)
("Pia" (Color RGB (255, 4, 255)) (-50 100 0 1) (50 100 0 1))
("WM" (-50 -400 0 1) (50 -400 0 1))
("CellBody" (Color Red) (CellBody) (5 0 0 0.2) (0 5 0 0.2) (-5 0 0 0.2) (0 -5 0 0.2))
(Flower (Name "Check") (70 70 0 1))
( (Color Blue) (Dendrite)
  (0 5 0 2 S1) ; Root
  <(9 9 9 1)> ; Spine
  (0 15 0 2 S1)
  (FilledCircle (Color Yellow) (Name "Bouton") (40 40 0 1) (50 50 0 1))
  (
    (0 15 0 1)
    (3 19 0 1)
    Normal
  |
    (0 18.0 4 1)
    Incomplete
  )
)
( (Axon) (0 -5 0 1) (0 -35 0 1) High)
"""


def read(text):
    return read_tracing(text.encode(), ".asc")


@pytest.mark.parametrize("text", [ASC, ASC.replace("18.0", "18,0"), ASC.replace("(3 19 0 1)", "(3, 19, 0, 1)")])
def test_spines_markers_and_contours_are_not_cable(text, cable):
    tracing = read(text)
    assert (cable(tracing, 2), cable(tracing, 3), len(tracing.kind)) == (30, 20, 10)
    assert tracing.xyz[tracing.kind == 1, :2].tolist() == [[5, 0], [0, 5], [-5, 0], [0, -5]]
    assert sorted(tracing.radius[tracing.kind == 3]) == [0.5, 0.5, 1, 1]
    assert [(contour.role, contour.xyz[0, 1]) for contour in tracing.contours] == [("pia", 100), ("white_matter", -400)]


def test_several_contours_give_the_widest_at_the_neurites():
    wider = '("CellBody" (CellBody) (7 0 2 1) (0 7 2 1) (-7 0 2 1) (0 -7 2 1))'
    another_cell = '("CellBody" (CellBody) (220 0 0 1) (200 20 0 1) (180 0 0 1))'
    tracing = read(another_cell + ASC + wider)
    assert tracing.xyz[tracing.kind == 1].max(axis=0).tolist() == [7, 7, 2]
    assert "one soma of 3 contours" in tracing.repairs[0]


def test_a_deep_tree_needs_no_recursion(cable):
    text = "((Axon)" + "".join(f"(0 {y} 0 1) ((1 {y} 0 1) |" for y in range(3000)) + ")" * 3001
    assert cable(read(text), 2) == 2999 + 3000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("; nothing\n", "line 1: the file is empty"),
        (ASC[: ASC.index("Normal")], "line 13: this bracket is never closed"),
        (ASC + ")", "line 23: '\\)' stands outside all brackets"),
        (ASC.replace("(3 19 0 1)", "(3 x 0 1)"), "line 15: .* is not a point"),
        (ASC.replace("(3 19 0 1)", "(nan 19 0 1)"), "line 15: .* is not a point"),
        (ASC.replace("(3 19 0 1)", "(3 19)"), "line 15: .* is not a point"),
    ],
    ids=["empty", "cut short", "extra bracket", "letter", "nan", "two numbers"],
)
def test_asc_refusals_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_every_awkward_file_loads_with_its_reference_lengths(real_data, reference, cable):
    tracings = {
        file.name: read_tracing(file.content, file.suffix) for file in Sources([real_data / "awkward"], SUFFIXES)
    }
    assert len(tracings) == 21
    for row in csv.DictReader((reference / "cable-lengths.csv").read_text().splitlines()):
        found = cable(tracings[row["file"]], 2), cable(tracings[row["file"]], 3, 4)
        expected = float(row["axon_total_length"] or 0), float(row["dendrite_total_length"] or 0)
        assert found == pytest.approx(expected, abs=0.05), row["file"]


@pytest.mark.parametrize("name", ["bbp-sdk-export", "region-contours", "soma-contour-spines-markers"])
def test_the_h5_that_morphio_writes_of_an_asc_is_the_same_cell(real_data, tmp_path, name):
    source = real_data / "awkward" / f"{name}.asc"
    morphio.set_maximum_warnings(0)
    converted = morphio.mut.Morphology(source)
    converted.remove_unifurcations()
    converted.write(tmp_path / "cell.h5")
    asc, h5 = read_tracing(source.read_bytes(), ".asc"), read_tracing((tmp_path / "cell.h5").read_bytes(), ".h5")
    np.testing.assert_allclose(h5.xyz, asc.xyz, atol=1e-3)
    np.testing.assert_allclose(h5.radius, asc.radius, atol=1e-5)
    assert (h5.parent.tolist(), h5.kind.tolist()) == (asc.parent.tolist(), asc.kind.tolist())


@pytest.mark.parametrize(
    ("structure", "message"),
    [
        ([[0, 1, -1], [1, 2, 2], [2, 2, 1]], "row 1: the section is its own ancestor"),
        ([[0, 1, -1], [1, 2, 7]], "row 1: the section names a parent that is missing"),
        ([[0, 1, -1], [9, 2, 0]], "row 1: the section has no points"),
        (None, "no table 'structure'"),
    ],
)
def test_h5_refusals_name_the_row(structure, message):
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file["points"] = np.arange(16.0).reshape(4, 4)
        if structure:
            file["structure"] = structure
    with pytest.raises(InputError, match=message):
        read_tracing(content.getvalue(), ".h5")


def test_what_is_not_hdf5_is_refused():
    with pytest.raises(InputError, match="not a readable HDF5 file"):
        read_tracing(b"1 1 0 0 0 1 -1", ".h5")


def test_two_cells_in_one_file_are_not_measured_as_one():
    body = '("CellBody" (CellBody) ({0} -5 0 1) ({1} -5 0 1) ({1} 5 0 1) ({0} 5 0 1))\n'
    tree = "((Axon) ({0} 5 0 1) ({0} 305 0 1))\n"
    one = body.format(0, 10) + tree.format(5) + tree.format(6) + body.format(400, 410)
    assert (read_tracing(one.encode(), ".asc").kind == 1).sum() == 4
    with pytest.raises(InputError, match="line 4: this is a second cell body"):
        read_tracing((one + tree.format(405)).encode(), ".asc")
