import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.errors import InputError
from data.morphology import swc
from data.morphology.swc import read_swc


def read(text):
    return read_swc(text.encode())


def assert_same(one, other):
    for these, those in zip(one[:4], other[:4], strict=True):
        np.testing.assert_array_equal(these, those)


def test_a_clean_file_needs_no_repair(small_swc, cable):
    tracing = read(small_swc)
    assert (cable(tracing, 2), cable(tracing, 3)) == (200, 20)
    assert tracing.repairs == tracing.notes == ()


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1 comment": lambda text: ("# µm, Muñoz\n" + text).encode("latin-1"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "padding": lambda text: text.replace(" ", "   ").replace("\n", " \n\n ").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "commas": lambda text: text.replace(" ", ",").encode(),
    "commas and spaces": lambda text: text.replace(" ", ", ").encode(),
    "decimal commas": lambda text: text.replace(".", ",").encode(),
    "semicolons and decimal commas": lambda text: text.replace(".", ",").replace(" ", ";").encode(),
    "column names": lambda text: ("n type x y z radius parent\n" + text).encode(),
    "further columns": lambda text: text.replace("\n", " 0 label\n").encode(),
    "trailing comments": lambda text: text.replace("\n", "# a, b\n").encode(),
    "no last line feed": lambda text: text.strip().encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_however_it_was_saved(small_swc, save):
    assert_same(read_swc(save(small_swc)), read(small_swc))


@pytest.mark.parametrize("style", ["%.18e", "%+.6f", "%.15G"])
def test_numbers_are_read_as_numpy_reads_them(style):
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 4)) * 10.0 ** random.integers(-6, 7, (200, 4))
    file = io.BytesIO()
    np.savetxt(file, np.column_stack([np.arange(200), np.full(200, 3), values, np.arange(-1, 199)]), style)
    expected = np.loadtxt(io.BytesIO(file.getvalue()))[:, 2:5]
    np.testing.assert_allclose(read_swc(file.getvalue()).xyz, expected, rtol=1e-15)


@pytest.mark.parametrize("seed", range(5))
def test_ids_and_row_order_do_not_matter(grow, as_swc, seed):
    rows, random = grow(seed), np.random.default_rng(seed)
    new_id = np.append(random.permutation(len(rows) + 1) * 3, -1)
    renumbered = rows.copy()
    renumbered[:, [0, 6]] = new_id[rows[:, [0, 6]].astype(int)]
    shuffled = read(as_swc(random.permutation(renumbered)))
    assert_same(shuffled, read(as_swc(rows)))
    assert shuffled.repairs == ("put parents before their children",)


def test_an_axon_that_leaves_a_dendrite_stays_axon(cable):
    tracing = read("1 1 0 0 0 1 -1\n2 3 0 1 0 1 1\n3 3 0 5 0 1 2\n4 2 7 5 0 1 3\n5 3 0 9 0 1 3")
    assert (cable(tracing, 2), cable(tracing, 3)) == (7, 8)


def test_a_soma_that_hangs_from_a_neurite_becomes_the_root(cable):
    tracing = read("1 2 0 -30 0 1 -1\n2 2 0 -5 0 1 1\n3 1 0 0 0 5 2\n4 3 0 5 0 1 3\n5 3 0 9 0 1 4")
    assert (tracing.kind[0], list(tracing.parent).count(-1)) == (1, 1)
    assert (cable(tracing, 2), cable(tracing, 3)) == (25, 4)
    assert "re-rooted at the soma" in tracing.repairs[0]


@pytest.mark.parametrize(
    ("first_parent", "last_parent", "said"), [(-1, 3, "outline of 4"), (4, 3, "closed ring"), (-1, 2, "forked")]
)
def test_somata_of_several_points(cable, first_parent, last_parent, said):
    tracing = read(
        f"1 1 5 0 0 0 {first_parent}\n2 1 0 5 0 0 1\n3 1 -5 0 0 0 2\n4 1 0 -5 0 0 {last_parent}\n"
        "5 3 0 6 0 1 2\n6 3 0 16 0 1 5"
    )
    assert (tracing.kind[0], cable(tracing, 3)) == (1, 10)
    assert said in " ".join(tracing.repairs + tracing.notes)


def test_only_loose_pieces_that_start_at_the_soma_are_joined(small_swc, cable):
    tracing = read(small_swc + "9 3 6 0 0 1 -1\n10 3 9 0 0 1 9\n11 3 90 0 0 1 -1\n12 3 94 0 0 1 11")
    assert tracing.xyz[tracing.parent < 0].tolist() == [[0, 0, 0], [90, 0, 0]]
    assert cable(tracing, 3) == 20 + 3 + 4


def test_a_stray_soma_point_does_not_move_the_soma(small_swc, cable):
    tracing = read(small_swc.replace("7 2 ", "7 1 "))
    assert (list(tracing.kind).count(1), cable(tracing, 2)) == (1, 200)


def test_other_types_are_kept_with_a_note(small_swc, cable):
    tracing = read(small_swc.replace("6 2 ", "6 0 ").replace("7 2 ", "7 5 ").replace("8 2 ", "8 6 "))
    assert cable(tracing, 2) == 0
    assert tracing.notes == ("neither axon nor dendrite: 3 points of type 0, 5, 6",)


def test_forks_and_ends_typed_5_and_6_belong_to_their_arbor(small_swc):
    marked = small_swc.replace("\n3 3", "\n3 5").replace("\n4 3", "\n4 6").replace("\n5 3", "\n5 6")
    assert_same(read(marked.replace("\n8 2", "\n8 6")), read(small_swc))


@pytest.mark.parametrize("radius", ["-1", "NA", "nan"])
def test_an_unknown_radius_is_repaired(radius):
    tracing = read(f"1 1 0 0 0 4 0\n2 3 0 5 0 {radius} 1")
    assert tracing.radius.tolist() == [4, 0]
    assert len(tracing.repairs) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("# one\n# two\n", "line 2: the file is empty"),
        ("#\n1 1 0 0 0 1 -1\n2 3 0 1 0 1 3\n3 3 0 2 0 1 2", "line 3: point 2 is its own ancestor"),
        ("1 1 0 0 0 1 -1\n2 3 0 1 0 1 2", "line 2: point 2 is its own ancestor"),
        ("1 1 0 0 0 1 -1\n\n2 3 0 1 0 1 9", "line 3: the parent 9 of point 2 is missing"),
        ("1 1 0 0 0 1 -1\n1 3 0 1 0 1 1", "line 2: the id 1 is already used on line 1"),
        ("1 1 0 0 0 1 -1\n2 3 0 1", "line 2: 4 fields where SWC has 7"),
        ("1 1 0 0 0 1 -1\n2 3 0 nan 0 1 1", "line 2: the y 'nan' is not a number"),
        ("1 1 0 0 0 1 -1\n2 3 1e999 0 0 1 1", "line 2: the x '1e999' is not a number"),
        ("1 1 0 0 0 1 -1\n2 3 0 1 0 1 1.5", "line 2: the parent '1.5' is not a whole number"),
        ("1 1 0 0 0 1.5 -1\n2 3 1,234 1 0 1 1", "line 2 has a comma in a number and line 1 a decimal point"),
        ("<html>Not found</html>", "line 1: 2 fields"),
        ("1 1 1e200 0 0 1 -1", "past the limit"),
    ],
)
def test_refusals_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_limit_on_points(small_swc, monkeypatch):
    monkeypatch.setattr(swc, "MAX_POINTS", 7)
    with pytest.raises(InputError, match="line 9: more than the limit of 7 points"):
        read(small_swc)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 1, 2, 3, 5, 6]), st.integers(-9, 9), st.integers(-1, 8)), max_size=9))
def test_any_links_give_a_sound_tree_or_a_refusal(points):
    try:
        tracing = read("".join(f"{row} {kind} {x} 0 0 1 {above}\n" for row, (kind, x, above) in enumerate(points)))
    except InputError as error:
        assert str(error).startswith("line ")
        return
    assert sorted(tracing.xyz[:, 0]) == sorted(x for _, x, _ in points)
    assert (tracing.parent < np.arange(len(points))).all()
    soma = np.flatnonzero(tracing.kind == 1)
    assert not len(soma) or (soma[0] == 0 and set(tracing.parent[soma[1:]]) <= set(soma))
