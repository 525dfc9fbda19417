from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from petilla.panels.queue import queue

CELLS = [f"cell{number}" for number in range(40)]


@given(st.integers(1, 40), st.sets(st.sampled_from(CELLS)), st.text(max_size=5))
def test_each_cell_comes_once_and_its_repeat_well_after_it(size, repeated, secret):
    showings = queue(CELLS[:size], repeated, secret)
    places = {(showing.cell, showing.is_repeat): place for place, showing in enumerate(showings)}
    assert set(places) == {(cell, False) for cell in CELLS[:size]} | {
        (cell, True) for cell in repeated & {*CELLS[:size]}
    }
    assert len({showing.token for showing in showings}) == len(showings)
    for cell in repeated & {*CELLS[:size]}:
        left = sum(not showing.is_repeat for showing in showings[places[cell, False] :])
        assert places[cell, True] - places[cell, False] >= min(max(size // 4, 1), left)


def test_the_order_is_the_raters_own_and_survives_added_cells():
    def order(cells, secret):
        return [showing.cell for showing in queue(cells, (), secret)]

    assert order(CELLS, "a") == order(CELLS[::-1], "a") != order(CELLS, "b")
    assert [cell for cell in order(CELLS, "a") if cell in CELLS[:30]] == order(CELLS[:30], "a")


def test_every_order_is_as_likely():
    orders = Counter(tuple(showing.cell for showing in queue(CELLS[:4], (), str(secret))) for secret in range(2400))
    assert len(orders) == 24
    assert chisquare(list(orders.values())).pvalue > 0.01
