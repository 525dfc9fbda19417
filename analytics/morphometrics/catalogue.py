"""The measures one by one, in the order of the stored vectors. Importing this costs no numba."""

from collections.abc import Iterator, Sequence
from itertools import product
from string import Formatter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.morphometrics.declarations import AXES, FAMILIES, NEURITES, PARTS, Declaration, Family

VERSION = 2  # raise it when a value, or the order of the vectors, changes

PART_TITLES = NEURITES | {"cell": "Whole cell"}


class Measure(NamedTuple):
    """One number per cell. Upside down, a cell's value is `flip_sign` times its present value of `flip_partner`."""

    name: str
    unit: str
    definition: str
    family: str
    undefined: str
    flip_partner: str
    flip_sign: int


class Block(NamedTuple):
    """A declaration for one part of the cell ("" if it is not of an arbor): a stretch of the vector."""

    part: str
    family: Family
    declaration: Declaration


def fields(pattern: str) -> list[str]:
    """The axes that a pattern ranges over, the slowest first."""
    return [field for _, field, _, _ in Formatter().parse(pattern) if field]


def blocks(source: str) -> list[Block]:
    """The stretches of a source's vector, in order."""
    return [
        Block(part, family, declaration)
        for part in (*PARTS, "")
        for family in FAMILIES[source]
        if family.is_of_arbor == bool(part)
        for declaration in family.declarations
    ]


def expand(block: Block) -> Iterator[Measure]:
    """The measures that a block stands for."""
    part, family, declaration = block
    pattern, definition, undefined = declaration.pattern, declaration.definition, declaration.undefined
    if part:
        pattern, definition = f"{part}_{pattern}", f"{PART_TITLES[part]}: {definition}"
        undefined = ", or ".join(filter(None, [f"the cell has no {'cable' if part == 'cell' else part}", undefined]))
    names = fields(pattern)
    axes = [AXES[name] for name in names]
    mirrored = product(*(list(axis.labels)[:: -1 if axis.is_vertical else 1] for axis in axes))
    wordings = product(*(axis.labels.values() for axis in axes))

    def fill(text: str, values: tuple[str, ...]) -> str:
        return text.format_map(dict(zip(names, values, strict=True)))

    for labels, partner, words in zip(product(*(axis.labels for axis in axes)), mirrored, wordings, strict=True):
        yield Measure(
            name=fill(pattern, labels),
            unit=declaration.unit,
            definition=fill(definition, words),
            family=family.name,
            undefined=undefined,
            flip_partner=fill(pattern, partner),
            flip_sign=-1 if declaration.is_signed_height else 1,
        )


MEASURES = {source: tuple(measure for block in blocks(source) for measure in expand(block)) for source in FAMILIES}
BY_NAME = {measure.name: measure for measures in MEASURES.values() for measure in measures}


def flipped(names: Sequence[str], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """The matrix (cells by `names`) of the same cells turned upside down, each with its layer.

    A column that is not in the catalogue is kept. One whose partner is not among `names` cannot be known, and is NaN.
    """
    column = {name: index for index, name in enumerate(names)}
    taken, factor = np.arange(len(names)), np.ones(len(names))
    for index, name in enumerate(names):
        if measure := BY_NAME.get(name):
            factor[index] = measure.flip_sign if measure.flip_partner in column else np.nan
            if measure.flip_partner != name:
                taken[index] = column.get(measure.flip_partner, index)
    return matrix[..., taken] * factor
