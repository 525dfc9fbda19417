"""The life of the dashboard's process."""

import ctypes
import gc
import os
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import config
from streamlit.url_util import make_url_path

from petilla.access import visitors
from petilla.access.invitations import link
from petilla.access.locality import is_shared
from petilla.publishing import takeaways
from petilla.studies import open_study
from petilla.work import jobs
from queries.study import release_all

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # From malloc.h.


def _address() -> str:
    """Where others reach this server: as given to `--url`, or else as Streamlit listens."""
    host = config.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::"):
        host = config.get_option("browser.serverAddress")
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    place = f"{f'[{host}]' if ':' in host else host}:{config.get_option('server.port')}"
    return (
        os.environ.get("PETILLA_URL")
        or f"{scheme}://{place}{make_url_path(config.get_option('server.baseUrlPath'), '')}"
    )


def _announce_sign_in() -> None:
    if key := visitors.first_organiser_key():
        print(f"  Everyone must sign in. The first organiser's link, to keep secret:\n\n  {link(_address(), key)}\n")
    else:
        print("  Everyone must sign in. `petilla invite STUDY NAME --role organiser` replaces a lost link.\n")
    print(end="", flush=True)


def _return_freed_memory() -> None:
    """Each click and request runs in a new thread, and glibc would keep the largest heap that each arena ever had."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 2)
        mallopt(_M_MMAP_THRESHOLD, 2**20)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Hold a served study from the start, so that its copy stays fresh. At the end, stop jobs and let go of all."""
    _return_freed_memory()
    try:
        if visitors.served().is_file():
            open_study(visitors.served()).hold()
        if is_shared():
            _announce_sign_in()
        gc.freeze()  # The libraries' objects are never garbage, and walking them would stall every user.
        yield
    finally:
        jobs.cancel_all()
        takeaways.discard_all()
        release_all()
