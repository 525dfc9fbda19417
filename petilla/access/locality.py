"""Whether a request comes from the server's own computer, to a server that nobody else can reach."""

import ipaddress
import os
import socket
import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope
from streamlit import config

SHARED_VARIABLE = "PETILLA_SHARED"
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def is_loopback(host: str | None) -> bool:
    """A name is never looked up: one that resolves to loopback is just what DNS rebinding uses."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def is_shared() -> bool:
    """Whether the server was told to serve others, by `--shared` or by Streamlit's flags, environment or files."""
    return bool(os.environ.get(SHARED_VARIABLE)) or not is_loopback(config.get_option("server.address"))


def _bound_addresses() -> Iterator[tuple[str, int]]:
    for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
        with suppress(OSError):
            if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                borrowed = socket.socket(fileno=descriptor)
                try:
                    if borrowed.family in (socket.AF_INET, socket.AF_INET6):
                        yield borrowed.getsockname()[:2]
                finally:
                    borrowed.detach()


@cache
def listens_on_loopback(port: int) -> bool:
    """Asked of this process's own sockets, since a server such as uvicorn does not tell Streamlit its address."""
    hosts = [host for host, bound in _bound_addresses() if bound == port]
    return bool(hosts) and all(map(is_loopback, hosts))


def is_local(scope: Scope) -> bool:
    """Whether a request needs no sign-in. Any sign of a proxy, or of another site's page, means that it does."""
    headers, server, client = Headers(scope=scope), scope.get("server"), scope.get("client")
    host = headers.get("host", "")
    return bool(
        not is_shared()
        and server
        and client
        and is_loopback(server[0])
        and is_loopback(client[0])
        and listens_on_loopback(server[1])
        and is_loopback(host_of(f"//{host}"))
        and headers.get("origin", f"//{host}").partition("//")[2] == host
        and scope.get("http_version") != "1.0"
        and not any(name.startswith(_PROXY_HEADERS) for name in headers)
    )
