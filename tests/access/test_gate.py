"""The decision to ask for sign-in, taken on made-up requests: no traffic leaves the test."""

import asyncio
import socket
import stat

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from streamlit import config

from petilla.access import locality, visitors
from petilla.access.gate import Gate
from petilla.access.invitations import Role, digest_of, invitations, issue, revoke


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("a", "b"):
        (tmp_path / f"{name}.duckdb").touch()
    monkeypatch.setenv("PETILLA_STUDIES", str(tmp_path))
    return tmp_path


@pytest.fixture
def options(monkeypatch):
    given = {"server.address": "127.0.0.1", "server.baseUrlPath": ""}
    monkeypatch.setattr(config, "get_option", given.__getitem__)
    return given


@pytest.fixture
def ask(folder, options):
    """Send a request through the gate, to an app that answers with who the gate says it is."""

    async def app(scope, receive, send):
        visitor = ",".join(Headers(scope=scope).getlist(visitors.VISITOR_HEADER))
        await PlainTextResponse(visitor)(scope | {"type": "http"}, receive, send)

    def request(target="/", headers=(), key=None, **changes):
        path, _, query = target.partition("?")
        given = {"host": f"localhost:{port}", **({"cookie": f"petilla_{port}={key}"} if key else {}), **dict(headers)}
        scope = {"type": "http", "method": "GET", "scheme": "http", "path": path, "query_string": query.encode()}
        scope |= {"server": ("127.0.0.1", port), "client": ("127.0.0.1", 50000)}
        scope |= {"headers": [(name.encode(), value.encode()) for name, value in given.items()], **changes}
        sent = []

        async def send(message):
            sent.append(message)

        asyncio.run(Gate(app)(scope, None, send))
        if sent[0]["type"] == "websocket.close":
            return 1008, "", {}
        return sent[0]["status"], sent[1]["body"].decode(), Headers(scope=sent[0])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        locality.listens_on_loopback.cache_clear()
        yield request


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1", "127.0.0.9:80", "[::1]:8501"])
def test_on_loopback_there_is_no_sign_in(ask, host):
    assert ask(headers={"host": host, "origin": f"http://{host}"})[:2] == (200, visitors.OWNER)


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", None, "192.0.2.7", "lab.example"])
def test_any_other_configured_address_needs_sign_in(ask, options, address):
    options["server.address"] = address
    assert [ask(path)[0] for path in ("/", "/agreement", "/media/1.csv", "/_stcore/metrics")] == [401] * 4
    assert ask("/_stcore/stream", type="websocket")[0] == 1008
    assert ask("/_stcore/health")[:2] == (200, "")


def test_a_server_that_listens_widely_without_telling_streamlit_needs_sign_in(ask, monkeypatch):
    bound = list(locality._bound_addresses())
    monkeypatch.setattr(locality, "_bound_addresses", lambda: [*bound, *(("0.0.0.0", port) for _, port in bound)])
    assert ask()[0] == 401


@pytest.mark.parametrize(
    "request_",
    [
        {"headers": {"host": "rebound.example:8501", "origin": "http://rebound.example:8501"}},
        {"headers": {"host": "127.0.0.1.example"}},
        {"headers": {"host": "[broken"}},
        {"headers": {"x-forwarded-for": "127.0.0.1"}},
        {"headers": {"x-forwarded-proto": "https"}},
        {"headers": {"forwarded": "for=192.0.2.7"}},
        {"headers": {"x-real-ip": "192.0.2.7"}},
        {"headers": {"origin": "http://localhost:1"}},
        {"http_version": "1.0"},
        {"client": ("192.0.2.7", 1)},
        {"client": None},
        {"server": ("192.0.2.1", 8501)},
        {"server": ("/run/petilla.sock", None)},
    ],
    ids=str,
)
def test_a_sign_of_a_proxy_or_a_stranger_needs_sign_in(ask, request_):
    assert ask(**request_)[0] == 401


def test_another_site_cannot_use_a_visitors_cookie(ask, folder):
    key = issue(folder, "head", Role.organiser)
    for origin in ("https://elsewhere.example", "null"):
        assert ask(key=key, headers={"origin": origin}, type="websocket")[0] == 1008


def test_a_link_signs_in_until_it_is_replaced_or_revoked(ask, folder, monkeypatch):
    monkeypatch.setenv(locality.SHARED_VARIABLE, "1")
    study = folder / "a.duckdb"
    old, key = issue(study, "Ann", Role.viewer), issue(study, "ann", Role.viewer)
    status, _, headers = ask(f"/join?key={key}", {"x-forwarded-proto": "https"})
    assert (status, headers["location"]) == (303, "./")
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(headers["set-cookie"].split("; "))
    assert ask(key=key, headers={visitors.VISITOR_HEADER: visitors.OWNER})[:2] == (200, digest_of(key))
    assert ask(headers={visitors.VISITOR_HEADER: visitors.OWNER})[0] == 401
    for wrong in (old, key[:-1], digest_of(key), visitors.OWNER):
        assert (ask(f"/join?key={wrong}")[0], ask(key=wrong)[0]) == (403, 401)

    file = folder / "a.duckdb.access"
    assert key not in file.read_text() and stat.S_IMODE(file.stat().st_mode) == 0o600
    (invitation,) = invitations(study).values()
    assert invitation.first_used_at and list(visitors.studies_of(invitation)) == ["a"]
    revoke(invitation)
    assert ask(key=key)[0] == 401


@pytest.mark.parametrize(
    ("role", "statuses"), [("organiser", [200] * 3), ("viewer", [200, 403, 403]), ("rater", [403] * 3)]
)
def test_downloads_metrics_and_uploads_by_role(ask, folder, role, statuses):
    key = issue(folder / "a.duckdb", "someone", Role(role))
    requests = [("/media/1.csv", "GET"), ("/_stcore/metrics", "GET"), ("/_stcore/upload_file/1/2", "PUT")]
    assert [ask(path, key=key, method=method)[0] for path, method in requests] == statuses
    assert ask("/static/media/font.woff2", key=key)[0] == 200


def test_the_first_organisers_link_is_renewed_only_until_it_is_used(ask, folder):
    unused, key = visitors.first_organiser_key(), visitors.first_organiser_key()
    assert (ask(f"/join?key={unused}")[0], ask(f"/join?key={key}")[0]) == (403, 303)
    assert visitors.first_organiser_key() is None
    assert list(visitors.studies_of(visitors.find(digest_of(key)))) == ["a", "b"]
