"""Read a recording in whichever format its file name says. Each format's library is imported when first needed."""

from pathlib import PurePosixPath

from data.recordings.trace import Recording, check

SUFFIXES = (".abf", ".nwb", ".csv", ".tsv", ".txt", ".xlsx", ".csv.gz", ".tsv.gz", ".txt.gz")


def read_recording(name: str, content: bytes, channel: int | None = None) -> Recording:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".abf":
        from data.recordings.abf import read_abf

        recording = read_abf(content, channel)
    elif suffix == ".nwb":
        from data.recordings.nwb import read_nwb

        recording = read_nwb(content, channel)
    else:
        from data.recordings.table import read_trace_table

        recording = read_trace_table(name, content)
    check(recording.traces)
    return recording
