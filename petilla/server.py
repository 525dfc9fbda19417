"""The life of the dashboard's process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from petilla import jobs
from queries.study import release_all


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """On the way out, stop the background jobs and let go of the studies."""
    try:
        yield
    finally:
        jobs.cancel_all()
        release_all()
