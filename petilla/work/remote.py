"""Running tasks on a Dask cluster. Each task carries its inputs, so workers need Petilla and no study file."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from analytics.errors import AnalysisError
from petilla import __version__

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 120
_TASKS_PER_THREAD = 4


def _version() -> str:
    return __version__


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise AnalysisError(f"The cluster at {address} has had no worker for {_WORKER_SECONDS} seconds.") from error


def on_cluster(address: str, call: Callable[[bytes], Any], tasks: Iterator[bytes]) -> Iterator[Any]:
    """`call(task)` for each task, in order. The scheduler gives the tasks of a worker that dies to another."""
    try:
        import distributed
    except ImportError as error:
        raise AnalysisError(
            '--scheduler needs the extra `cluster`. In the checkout: pip install ".[cluster]"'
        ) from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnalysisError(f"No Dask scheduler answers at {address}.") from error

    def result(future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=_CONNECT_SECONDS)
            except TimeoutError:
                _wait_for_a_worker(client, address)
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise AnalysisError(f"The cluster at {address} could not finish the work: {error}") from error

    with client:
        _wait_for_a_worker(client, address)
        if set(client.run(_version, on_error="return").values()) != {__version__}:
            raise AnalysisError(f"Every worker must have Petilla {__version__} installed.")
        pending: deque[Any] = deque()
        window = _TASKS_PER_THREAD * sum(client.nthreads().values())
        for task in tasks:
            pending.append(client.submit(call, task, pure=False))
            if len(pending) > window:
                yield result(pending.popleft())
        while pending:
            yield result(pending.popleft())
