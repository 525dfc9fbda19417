"""Reasons to distrust a reconstruction's measures. A flag changes nothing: it asks someone to look."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from analytics.checks.cable import is_tip, piece_lengths, soma_radius
from analytics.tree import APICAL, AXON, BASAL, SOMA, Tree

VERSION = 1  # raise it when a rule changes, so that studies are checked again
FLAGS = {
    "no_soma": "No soma",
    "no_axon": "No axon",
    "stub_axon": "Stub axon",
    "no_dendrites": "No dendrites",
    "cut": "Cut at the slice's face",
    "units": "Implausible units",
    "jumps": "Jumps",
    "disconnected": "Disconnected pieces",
    "duplicate": "Duplicate tracing",
}
STUB_UM = 200
EXTENT_UM = (5, 10_000)
SOMA_RADIUS_UM = 100
NEURITE_RADIUS_UM = 10
JUMP_UM, DEPTH_JUMP_UM, JUMP_TIMES_MEDIAN = 100, 50, 10
GAP_TIMES_SOMA_RADIUS = 5
FACE_UM, FACE_SHARE_OF_DEPTH, CUT_TIPS, CUT_SHARE_OF_TIPS = 10, 0.05, 4, 0.15

_Found = Iterator[tuple[str, str]]


def find_flags(tree: Tree) -> list[tuple[str, str]]:
    """Each flag that a cell earns alone, with a sentence on what was seen."""
    lengths = piece_lengths(tree)
    arbors = {"axon": tree.kind == AXON, "dendrites": (tree.kind == BASAL) | (tree.kind == APICAL)}
    return [
        *_missing_parts(tree, lengths, arbors),
        *_cut_faces(tree, arbors),
        *_implausible_units(tree),
        *_jumps(tree, lengths),
        *_loose_pieces(tree, lengths),
    ]


def _missing_parts(tree: Tree, lengths: NDArray[np.float64], arbors: dict[str, NDArray[np.bool_]]) -> _Found:
    if not (tree.kind == SOMA).any():
        yield "no_soma", "no point is soma, so distances are taken from the root"
    if not arbors["axon"].any():
        yield "no_axon", "the axon is empty"
    elif (length := lengths[arbors["axon"]].sum()) < STUB_UM:
        yield "stub_axon", f"the axon is a stub of {length:.0f} µm"
    if not arbors["dendrites"].any():
        yield "no_dendrites", "the dendrites are empty"


def _cut_faces(tree: Tree, arbors: dict[str, NDArray[np.bool_]]) -> _Found:
    """An intact arbor thins out towards its last point in z; a cut one has many ends in that plane."""
    z = tree.xyz[:, 2]
    depth = np.ptp(z)
    if depth <= FACE_UM:
        return
    slab = min(FACE_UM, FACE_SHARE_OF_DEPTH * depth)
    tips = is_tip(tree)
    seen = []
    for name, is_member in arbors.items():
        ends = z[tips & is_member]
        for side, face in (("lowest", z.min()), ("highest", z.max())):
            at_face = np.count_nonzero(np.abs(ends - face) <= slab)
            if at_face >= max(CUT_TIPS, CUT_SHARE_OF_TIPS * len(ends)):
                seen.append(f"{at_face} of {len(ends)} ends of the {name} lie within {slab:.2g} µm of the {side} z")
    if seen:
        yield "cut", f"probably cut at the slice's face: {', and '.join(seen)}"


def _implausible_units(tree: Tree) -> _Found:
    extent = max(np.ptp(axis) for axis in tree.xyz.T)
    radii = tree.radius[tree.kind != SOMA]
    if len(radii) and not EXTENT_UM[0] <= extent <= EXTENT_UM[1]:
        seen = f"the cell spans {extent:,.0f} µm" if extent > 1 else f"the cell spans {extent:.2g} µm"
    elif (radius := soma_radius(tree)) > SOMA_RADIUS_UM:
        seen = f"the soma's radius is {radius:,.0f} µm"
    elif np.count_nonzero(radii > NEURITE_RADIUS_UM) > len(radii) / 2:
        seen = f"the neurites' median radius is {np.median(radii):,.0f} µm"
    else:
        return
    yield "units", f"the units may not be µm: {seen}; set the scale (0.001 for nm, 1000 for mm)"


def _jumps(tree: Tree, lengths: NDArray[np.float64]) -> _Found:
    """Far longer than the tracing's usual step. Focus drift makes shorter ones that run along z."""
    long = np.flatnonzero(lengths > DEPTH_JUMP_UM)
    if not len(long):
        return
    long = long[lengths[long] > JUMP_TIMES_MEDIAN * np.median(lengths[lengths > 0])]
    along_z = np.abs(tree.xyz[long, 2] - tree.xyz[tree.parent[long], 2]) > 0.9 * lengths[long]
    if len(jumps := lengths[long[along_z | (lengths[long] > JUMP_UM)]]):
        count = "a jump" if len(jumps) == 1 else f"{len(jumps)} jumps, the longest"
        yield "jumps", f"{count} of {jumps.max():,.0f} µm between neighbouring points"


def _loose_pieces(tree: Tree, lengths: NDArray[np.float64]) -> _Found:
    roots = np.flatnonzero(tree.parent < 0)
    seen = []
    if len(roots) > 1:
        count = "a disconnected piece" if len(roots) == 2 else f"{len(roots) - 1:,} disconnected pieces"
        seen.append(f"{count} with {lengths[roots[1] :].sum():,.0f} µm of cable")
    # ASC and H5 give every tree to the soma, however far away it starts.
    stems = np.flatnonzero((tree.parent >= 0) & (tree.kind != SOMA) & (tree.kind[tree.parent] == SOMA))
    gaps = np.linalg.norm(tree.xyz[stems] - tree.xyz[tree.parent[stems]], axis=1)
    if len(far := gaps[gaps > max(JUMP_UM, GAP_TIMES_SOMA_RADIUS * soma_radius(tree))]):
        count = "a tree starts" if len(far) == 1 else f"{len(far):,} trees start up to"
        seen.append(f"{count} {far.max():,.0f} µm away from the soma")
    if seen:
        yield "disconnected", ", and ".join(seen)
