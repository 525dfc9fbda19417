"""Messages between a study's holder and other processes: a JSON header, then frames as Arrow."""

import json
import socket
from collections.abc import Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import polars as pl

from queries.errors import BusyError, StudyError
from queries.statements import Call

_PATIENCE_SECONDS = 600


def address_path(study: Path) -> Path:
    """The owner-only file in which a holder leaves its port and key."""
    return study.with_name(f"{study.name}.holder")


def send(stream: BufferedIOBase, header: dict[str, Any], frames: Sequence[pl.DataFrame] = ()) -> None:
    bodies = [frame.write_ipc_stream(None).getbuffer() for frame in frames]
    stream.write(json.dumps(header | {"sizes": [len(body) for body in bodies]}).encode() + b"\n")
    for body in bodies:
        stream.write(body)
    stream.flush()


def receive(stream: BufferedIOBase) -> tuple[dict[str, Any], list[pl.DataFrame]]:
    """Raises ValueError on a message that was cut short."""
    header = json.loads(stream.readline())
    bodies = [stream.read(size) for size in header["sizes"]]
    if [len(body) for body in bodies] != header["sizes"]:
        raise ValueError("the message was cut short")
    return header, [pl.read_ipc_stream(body) for body in bodies]


def unpack_calls(header: dict[str, Any], frames: list[pl.DataFrame]) -> list[Call]:
    remaining = iter(frames)
    return [
        Call(name, **parameters, **{key: next(remaining) for key in keys}) for name, parameters, keys in header["calls"]
    ]


class Remote:
    """The three operations of `Database`, asked of the process that holds the file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _ask(self, operation: str, calls: Sequence[Call] = (), **fields: str) -> list[pl.DataFrame]:
        packed = [(call.name, call.parameters, list(call.frames)) for call in calls]
        try:
            port, key = address_path(self.path).read_text().split()
            with socket.create_connection(("127.0.0.1", int(port)), _PATIENCE_SECONDS) as link:
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                with link.makefile("rwb") as stream:
                    stream.write(key.encode())
                    frames = [frame for call in calls for frame in call.frames.values()]
                    send(stream, {"operation": operation, "calls": packed, **fields}, frames)
                    reply, frames = receive(stream)
        except (OSError, ValueError) as error:
            raise BusyError(f"{self.path.name} is open in another program. Close it there, and try again.") from error
        if "error" in reply:
            raise (BusyError if reply["is_busy"] else StudyError)(reply["error"])
        return frames

    def read(self, call: Call) -> pl.DataFrame:
        return self._ask("read", [call])[0]

    def write(self, calls: Sequence[Call], token: str) -> None:
        self._ask("write", calls, token=token)

    def publish(self, target: Path, content: str) -> None:
        self._ask("publish", target=str(target), content=content)
