"""Which reader a file gets."""

from data.morphology.asc import read_asc
from data.morphology.swc import read_swc
from data.morphology.tracing import Tracing

SUFFIXES = (".swc", ".asc", ".h5")


def read_tracing(content: bytes, suffix: str) -> Tracing:
    """Read a reconstruction whose file name ends in one of `SUFFIXES`."""
    if suffix == ".h5":
        from data.morphology.h5 import read_h5  # h5py is slow to import

        return read_h5(content)
    return read_asc(content) if suffix == ".asc" else read_swc(content)
