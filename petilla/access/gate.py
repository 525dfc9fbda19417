"""The gate that every request to the dashboard passes: pages, their websocket, downloads and uploads alike."""

from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config
from streamlit.url_util import make_url_path

from petilla.access import visitors
from petilla.access.invitations import Invitation, Role, digest_of, invitations, mark_used
from petilla.access.locality import host_of, is_local, is_loopback

_COOKIE_SECONDS = 90 * 24 * 3600
_SAFETY = {"X-Frame-Options": "SAMEORIGIN", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Petilla</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 17px/1.5 system-ui, sans-serif; max-width: 34em; margin: 20vh auto; padding: 0 1em">
<h1>Petilla</h1><p>{}</p>"""
_SIGN_IN = (
    "To sign in, open your personal invitation link. The study's organiser can send you a new one.</p>"
    "<p>If this is your server, <code>petilla invite STUDY NAME --role organiser</code> prints a link."
)
_DEAD_LINK = "This link does not work. It may be incomplete, or have been revoked or replaced. Ask for a new one."


def _refusal(text: str, status: int) -> Response:
    return HTMLResponse(_PAGE.format(text), status, {"Cache-Control": "no-store"})


def _cookie(request: HTTPConnection) -> str:
    """Browsers share cookies between ports, so two servers on one computer need two names."""
    return f"petilla_{(request.scope.get('server') or ('', ''))[1]}"


def _visitor(request: HTTPConnection) -> Invitation | None:
    key = request.cookies.get(_cookie(request))
    invited = visitors.find(digest_of(key)) if key else None
    return invited or (visitors.find(visitors.OWNER) if is_local(request.scope) else None)


def _join(request: HTTPConnection) -> Response:
    """Move the key from the address into a cookie that scripts cannot read."""
    key = request.query_params.get("key", "")
    invitation = visitors.find(digest_of(key))
    if invitation is None:
        return _refusal(_DEAD_LINK, 403)
    if not invitation.first_used_at:
        with suppress(OSError):  # A full disk must not lock anyone out.
            mark_used(invitation)
    response = RedirectResponse("./", 303, {"Cache-Control": "no-store"})
    is_secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    response.set_cookie(_cookie(request), key, _COOKIE_SECONDS, secure=is_secure, httponly=True, samesite="lax")
    return response


def _leave(request: HTTPConnection) -> Response:
    response = RedirectResponse("./", 303, {"Cache-Control": "no-store"})
    response.delete_cookie(_cookie(request))
    return response


def _is_from_another_site(request: HTTPConnection) -> bool:
    if "origin" not in request.headers:
        return False
    origin, host = host_of(request.headers["origin"]), host_of(f"//{request.headers.get('host', '')}")
    return origin != host and not (is_loopback(origin) and is_loopback(host))


def _may_request(role: Role, scope: Scope) -> bool:
    """Only organisers upload or see the server's metrics, and raters have nothing to download."""
    if role is Role.organiser or scope["type"] == "websocket":
        return True
    closed = ("_stcore/metrics", "_stcore/agent", *(["media"] if role is Role.rater else []))
    return scope["method"] in ("GET", "HEAD") and not scope["path"].startswith(tuple(map(_at, closed)))


def _until_revoked(visitor: Invitation, receive: Receive, send: Send) -> Receive:
    """An open websocket outlives its cookie, so each message is checked before Streamlit acts on it."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and visitor.digest not in invitations(visitor.scope):
            await send({"type": "websocket.close", "code": 1008})
            return {"type": "websocket.disconnect", "code": 1008}
        return message

    return checked


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY)
            await send(message)

        respond, visitor = await self._route(HTTPConnection(scope))
        if isinstance(respond, Response) and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        MutableHeaders(scope=scope)[visitors.VISITOR_HEADER] = visitor.digest if visitor else ""
        if visitor and visitor.digest != visitors.OWNER:
            receive = _until_revoked(visitor, receive, send)
        return await respond(scope, receive, send_safely)

    async def _route(self, request: HTTPConnection) -> tuple[ASGIApp, Invitation | None]:
        path = request.scope["path"]
        if path == _at("_stcore/health"):
            return self.app, None
        if _is_from_another_site(request):
            return _refusal("This request came from another site, or a proxy changed its Host header.", 403), None
        if path == _at("join"):
            return await run_in_threadpool(_join, request), None
        if path == _at("leave"):
            return _leave(request), None
        visitor = _visitor(request)
        if visitor is None:
            return _refusal(_SIGN_IN, 401), None
        if not _may_request(visitor.role, request.scope):
            return _refusal("Your invitation does not cover this.", 403), None
        return self.app, visitor


def _at(name: str) -> str:
    return make_url_path(config.get_option("server.baseUrlPath"), name)
