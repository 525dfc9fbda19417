import subprocess
import sys

import numpy as np

from analytics.morphometrics.catalogue import BY_NAME, flipped
from analytics.morphometrics.context import Placement
from analytics.morphometrics.sets import SETS
from docs.measures import PAGE, page
from tests.morphometrics.cells import NAMES, measured, random_cell


def test_names_and_definitions_are_unique():
    assert len(BY_NAME) == len(NAMES) == len({measure.definition for measure in BY_NAME.values()})


def test_sets_have_their_papers_sizes():
    assert {name: len(set(SETS[name])) for name in ("lmeasure", "ghani")} == {"lmeasure": 21, "ghani": 67}
    assert 2500 < len(SETS["defelipe"]) < 3200
    assert set().union(*SETS.values()) <= set(BY_NAME)


def test_every_declared_measure_is_computed():
    place = Placement(soma_depth=300, cortical_thickness=900, layer_thickness=100)
    cell = random_cell(0, 3000)
    sizes = [measured(cell._replace(xyz=cell.xyz * scale), placement=place) for scale in (1, 3)]
    undefined = {name for name in NAMES if all(np.isnan(values[name]) for values in sizes)}
    assert {BY_NAME[name].family for name in undefined if "_order_" not in name} == {"Soma"}


def test_flipping_a_part_of_the_catalogue():
    names = ["rheobase", "axon_ascent", "axon_reach_above", "axon_reach_below", "cell_reach_above", "cell_height"]
    np.testing.assert_array_equal(flipped(names, np.array([[1.0, 2, 3, 4, 5, 6]])), [[1, -2, 4, 3, np.nan, 6]])


def test_the_catalogue_is_light():
    modules = ", ".join(f"analytics.morphometrics.{name}" for name in ("sets", "context", "ranking", "soma"))
    code = f"import sys, {modules}; print('numba' in sys.modules, 'scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PAGE.parents[1], text=True) == "False False\n"


def test_the_manual_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run `python -m docs.measures`"
