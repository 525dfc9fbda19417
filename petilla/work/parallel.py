"""The one way in which work is spread over processes."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

from petilla.work import progress

R = TypeVar("R")

scheduler: ContextVar[str | None] = ContextVar("scheduler", default=None)  # A Dask cluster to use instead.

# Starting workers costs about this long, so shorter work stays in this process.
_WORTH_WORKERS_SECONDS = 4.0
_WINDOW_BYTES = 200_000_000


def _call(task: bytes) -> Any:
    """Unpickled only here, after importing `petilla` has put Petilla's folders on the worker's path."""
    function, arguments = pickle.loads(task)
    return function(*arguments)


def map_tasks(
    function: Callable[..., R],
    tasks: Iterable[tuple[Any, ...]],
    *,
    jobs: int,
    description: str,
    total: int | None = None,
) -> Iterator[R]:
    """Yield `function(*task)` for each task, in order, with progress. `jobs` is 0 for all cores.

    `function` is a module-level function that does not touch the study. Tasks are drawn only as they are needed.
    """
    count = len(tasks) if isinstance(tasks, Sized) else total
    if address := scheduler.get():
        from petilla.work.remote import on_cluster

        return progress.track(on_cluster(address, _call, _pickled(function, tasks)), description, count)
    return progress.track(_results(function, iter(tasks), count, jobs), description, count)


def _pickled(function: Callable[..., R], tasks: Iterable[tuple[Any, ...]]) -> Iterator[bytes]:
    return (pickle.dumps((function, task)) for task in tasks)


def _window(tasks: Iterator[bytes], workers: int) -> Iterator[bytes]:
    """The next tasks: enough to keep the workers busy, and few enough to hold in memory."""
    size = 0
    for number, task in enumerate(islice(tasks, 32 * workers), 1):
        yield task
        size += len(task)
        if size > _WINDOW_BYTES and number >= workers:
            return


def _end_with(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever, with its memory."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _results(function: Callable[..., R], tasks: Iterator[tuple[Any, ...]], count: int | None, jobs: int) -> Iterator[R]:
    workers, busy = jobs or os.cpu_count() or 1, 0.0
    for done, task in enumerate(tasks):
        start = time.perf_counter()
        result = function(*task)
        busy += time.perf_counter() - start if done else 0  # The first task pays for imports and compiling.
        yield result
        ahead = busy / done * (count - done - 1) if count and done else busy
        if workers > 1 and ahead > _WORTH_WORKERS_SECONDS:
            break
    else:
        return

    import joblib

    pickled = _pickled(function, tasks)
    with joblib.Parallel(workers, return_as="generator", initializer=_end_with, initargs=(os.getpid(),)) as pool:
        # joblib runs ahead of a slow consumer without bound, so it is given the tasks a window at a time.
        while window := list(_window(pickled, workers)):
            yield from pool(map(joblib.delayed(_call), window))
