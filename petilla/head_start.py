"""Streamlit's page shell, with two hints that let a browser draw sooner. Without them it is only slower."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config
from streamlit.url_util import make_url_path

# Streamlit fetches these scripts only when an element first needs them, and then shows a placeholder for 0.3 s.
WIDGETS = ("Html", "Selectbox")
FIGURES = (*WIDGETS, "ArrowVegaLiteChart", "embed", "DataFrame", "DownloadButton")

_STATIC = Path(streamlit.__file__).parent / "static"
# Told nothing, a browser at /clusters first looks for the server under /clusters, and waits before it tries again.
_HINTS = """<script>
window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}
addEventListener("DOMContentLoaded", () => %s.forEach(script => import(script)))
</script>"""


def _shell(scripts: Sequence[str]) -> str:
    files = [f"./static/js/{file.name}" for name in scripts for file in _STATIC.glob(f"static/js/{name}.*.js")]
    return (_STATIC / "index.html").read_text("utf-8").replace("</head>", f"{_HINTS % json.dumps(files)}</head>")


class HeadStart:
    """`pages` maps the address of each page to the scripts that it will need."""

    def __init__(self, app: ASGIApp, pages: Mapping[str, Sequence[str]]) -> None:
        base = config.get_option("server.baseUrlPath")
        self.app, self.shells = app, {make_url_path(base, page): _shell(scripts) for page, scripts in pages.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        shell = self.shells.get(scope["path"]) if scope.get("method") == "GET" else None
        respond = HTMLResponse(shell, headers={"Cache-Control": "no-cache"}) if shell else self.app
        await respond(scope, receive, send)
