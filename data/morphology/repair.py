"""Repairs that every format shares: one soma, at the root, and parents before children."""

import numpy as np
from numpy.typing import NDArray

from data.errors import InputError
from data.morphology.tracing import APICAL, AXON, SOMA, UNDEFINED, Tracing
from data.morphology.walks import depth_first
from data.plurals import counted

_FORK, _END = 5, 6
_FARTHEST = 1e12
_REACH = 2.0  # soma radii from its centre, within which a loose piece belongs to the soma


def repair(tracing: Tracing, has_outline: bool = False) -> Tracing:
    """Mend a forest without cycles, and say what was done. No cable is added, and no point moved or dropped.

    `has_outline` tells that the format draws a soma as an outline, whose radii are only the width of the pen.
    """
    xyz = tracing.xyz
    if np.abs(xyz).max() > _FARTHEST or (tracing.radius > _FARTHEST).any():
        raise InputError(f"a coordinate or radius is past the limit of {_FARTHEST:.0e}. Check the file's columns.")
    radius, kind, parent = tracing.radius.copy(), tracing.kind.copy(), tracing.parent.copy()
    repairs = list(tracing.repairs)
    if (unknown := ~(radius >= 0)).any():
        radius[unknown] = 0
        repairs.append(f"set the negative or unknown radius of {counted(unknown.sum(), 'point')} to 0")
    if (parent > np.arange(len(parent))).any():
        repairs.append("put parents before their children")
    if has_outline and np.count_nonzero(kind == SOMA) >= 3:
        radius[kind == SOMA] = 0
    if (kind == SOMA).any():
        repairs += _root_at_soma(xyz, radius, kind, parent)
    mended = _in_order(tracing._replace(radius=radius, kind=kind, parent=parent))
    repairs += _retype_forks_and_ends(mended.kind, mended.parent)
    return mended._replace(repairs=tuple(repairs), notes=(*tracing.notes, *_oddities(mended, has_outline)))


def _root_at_soma(
    xyz: NDArray[np.float64], radius: NDArray[np.float64], kind: NDArray[np.int8], parent: NDArray[np.int32]
) -> list[str]:
    """Make one group of soma points the root, and join to it the loose pieces that start there. Works in place."""
    repairs = []
    groups = _soma_groups(kind, parent)
    root = max(groups, key=lambda top: (parent[top] < 0, len(groups[top]), radius[top], *xyz[top]))
    if parent[root] >= 0:
        _reroot(parent, root)
        repairs.append("re-rooted at the soma, which hung from a neurite")
    soma = groups.pop(root)
    centre = xyz[soma].mean(axis=0)
    from_centre = np.linalg.norm(xyz[soma] - centre, axis=1)
    reach = _REACH * max(from_centre.max(), radius[soma].max())

    loose = np.flatnonzero(parent < 0)
    joined = loose[(loose != root) & (np.linalg.norm(xyz[loose] - centre, axis=1) <= reach)]
    if len(joined):
        parent[joined] = root
        repairs.append(f"joined {counted(len(joined), 'loose piece')} to the soma")

    strays = {top: points for top, points in _soma_groups(kind, parent).items() if top != root} if groups else {}
    for top, points in strays.items():
        kind[points] = kind[parent[top]] if parent[top] >= 0 else UNDEFINED
    if strays:
        number = sum(map(len, strays.values()))
        repairs.append(f"read {counted(number, 'soma point')} apart from the soma as neurite")
    return repairs


def _soma_groups(kind: NDArray[np.int8], parent: NDArray[np.int32]) -> dict[int, NDArray[np.intp]]:
    """Connected soma points, keyed by the one nearest the root."""
    soma = np.flatnonzero(kind == SOMA)
    above = parent[soma]
    top = np.searchsorted(soma, np.where((above >= 0) & (kind[above] == SOMA), above, soma))
    while (top[top] != top).any():
        top = top[top]
    by_top = np.argsort(top, kind="stable")
    tops, starts = np.unique(top[by_top], return_index=True)
    return dict(zip(soma[tops].tolist(), np.split(soma[by_top], starts[1:]), strict=True))


def _reroot(parent: NDArray[np.int32], root: int) -> None:
    below, point = -1, root
    while point >= 0:
        above = int(parent[point])
        parent[point] = below
        below, point = point, above


def _in_order(tracing: Tracing) -> Tracing:
    """Depth first, soma first, siblings by position: an order that owes nothing to the file's ids or rows."""
    xyz, radius, kind, parent = tracing[:4]
    has_sibling = np.bincount(parent + 1)[parent + 1] > 1
    siblings = np.flatnonzero(has_sibling)
    siblings = siblings[np.lexsort((kind[siblings], *xyz[siblings].T, kind[siblings] != SOMA))]
    order = depth_first(parent, np.concatenate([siblings, np.flatnonzero(~has_sibling)]))
    place = np.full(len(order) + 1, -1, np.int32)  # parent -1 finds the last entry
    place[order] = np.arange(len(order))
    return tracing._replace(xyz=xyz[order], radius=radius[order], kind=kind[order], parent=place[parent[order]])


def _retype_forks_and_ends(kind: NDArray[np.int8], parent: NDArray[np.int32]) -> list[str]:
    """Some tracers type every fork 5 and every end 6. Those points then belong to their parent's arbor."""
    if not (kind == _END).any():
        return []
    children = np.bincount(parent + 1, minlength=len(parent) + 1)[1:]
    is_neurite = (kind != SOMA) & (parent >= 0)
    if (is_neurite & (((kind == _FORK) != (children > 1)) | ((kind == _END) != (children == 0)))).any():
        return []
    changed = 0
    for point in np.flatnonzero(is_neurite & (children != 1)):
        if AXON <= kind[parent[point]] <= APICAL:
            kind[point] = kind[parent[point]]
            changed += 1
    return [f"gave {counted(changed, 'point')} typed as fork (5) or end (6) the parent's type"] if changed else []


def _oddities(tracing: Tracing, has_outline: bool) -> list[str]:
    notes = []
    size = 0 if has_outline else np.count_nonzero(tracing.kind == SOMA)
    if size > 3:
        forks = np.bincount(tracing.parent[tracing.kind == SOMA] + 1).max() > 1
        notes.append(f"the soma is a {'forked group' if forks else 'chain or outline'} of {size:,} points")
    elif size and not tracing.radius[tracing.kind == SOMA].any():
        notes.append("the soma's radius is 0")
    if len(others := tracing.kind[(tracing.kind < SOMA) | (tracing.kind > APICAL)]):
        types = ", ".join(map(str, np.unique(others)))
        notes.append(f"neither axon nor dendrite: {counted(len(others), 'point')} of type {types}")
    return notes
