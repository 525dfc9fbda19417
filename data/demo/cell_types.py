"""Caricatures of six interneuron types: enough like the real ones to be recognised, and no evidence about them."""

from typing import NamedTuple

LAYERS = {"II/III": (150, 550), "IV": (550, 750), "V": (750, 1200)}  # µm below the pia.


class Habit(NamedTuple):
    """How an arbor grows: `branches` times, a branch of about `length` µm leaves what has grown so far.

    `stretch` favours directions along x, y and z, `pull` draws every step up or down, `wiggle` bends it at random,
    and growth turns back beyond `reach` µm from the soma.
    """

    branches: int
    length: float
    stretch: tuple[float, float, float] = (1, 1, 0.5)
    pull: float = 0
    wiggle: float = 0.25
    reach: float = 2000


class Membrane(NamedTuple):
    resistance_megaohms: float
    time_constant_ms: float
    spike_width_ms: float
    adaptation_mv: float
    sag: float


class CellType(NamedTuple):
    """The axon is grown by each habit in turn. `mistaken_for` are the types that a simulated rater may say instead."""

    layers: tuple[str, ...]
    dendrites: Habit
    axon: tuple[Habit, ...]
    membrane: Membrane
    mistaken_for: tuple[str, ...]


CELL_TYPES = {
    "Martinotti": CellType(
        ("II/III", "IV", "V"),
        Habit(22, 90, (0.7, 1.4, 0.4), -0.04),
        (Habit(9, 330, (0.8, 1, 0.3), 0.14), Habit(70, 90, (1.4, 0.8, 0.4))),
        Membrane(260, 22, 1.0, 3.0, 0.22),
        ("common type", "arcade"),
    ),
    "common basket": CellType(
        ("II/III", "IV", "V"),
        Habit(20, 75),
        (Habit(130, 75, wiggle=0.5, reach=170),),
        Membrane(140, 9, 0.45, 0.3, 0.06),
        ("common type", "large basket", "neurogliaform"),
    ),
    "large basket": CellType(
        ("II/III", "IV", "V"),
        Habit(24, 105),
        (Habit(7, 380, (2, 0.8, 0.3), wiggle=0.1), Habit(85, 75, (0.7, 1.3, 0.4), reach=480)),
        Membrane(110, 8, 0.5, 0.4, 0.08),
        ("common basket", "common type"),
    ),
    "chandelier": CellType(
        ("II/III", "V"),
        Habit(16, 95, (0.5, 1.6, 0.3), 0.06),
        (Habit(26, 110, pull=-0.05, reach=210), Habit(150, 26, (0.05, 1, 0.05), wiggle=0.04)),
        Membrane(170, 11, 0.55, 0.6, 0.05),
        ("common basket",),
    ),
    "horse-tail": CellType(
        ("II/III",),
        Habit(14, 100, (0.4, 1.6, 0.3)),
        (Habit(14, 260, (0.9, 1, 0.4), -0.16, 0.14, 620), Habit(45, 45, (0.8, 1, 0.4), -0.1)),
        Membrane(380, 16, 0.9, 4.5, 0.12),
        ("common type",),
    ),
    "neurogliaform": CellType(
        ("II/III", "IV"),
        Habit(26, 36, reach=70),
        (Habit(190, 65, wiggle=0.7, reach=125),),
        Membrane(200, 13, 1.2, 1.0, 0.03),
        ("common basket",),
    ),
}
