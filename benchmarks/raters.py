"""A rater without a browser: it signs in by its link, and speaks to the rating room as the page's script does."""

import json
import uuid
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE_SECONDS = 120


def cookie_for(link: str) -> str:
    """Follow an invitation link, and return the Cookie header that a browser would send from then on."""
    cookies = HTTPCookieProcessor()
    build_opener(ProxyHandler({}), cookies).open(link, timeout=PATIENCE_SECONDS).close()
    return "; ".join(f"{cookie.name}={cookie.value}" for cookie in cookies.cookiejar)


class Rater:
    """`form` is what the questions were last drawn from. `received` has the bytes of the latest reply."""

    def __init__(self, link: str, page: str = "") -> None:
        self._socket = connect(
            f"ws://{urlsplit(link).netloc}/_stcore/stream",
            additional_headers={"Cookie": cookie_for(link)},
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            open_timeout=PATIENCE_SECONDS,
            close_timeout=1,
            ping_interval=None,
        ).__enter__()
        self.form: dict[str, Any] = {}
        self.received = b""
        self._cached: dict[str, None] = {}
        self._widget = self._fragment = self._page = ""
        first = BackMsg()
        first.rerun_script.page_name = page
        self._exchange(first)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def _exchange(self, request: BackMsg) -> None:
        request.rerun_script.cached_message_hashes.extend(list(self._cached)[-3:])
        self._socket.send(request.SerializeToString())
        replies = []
        while True:
            replies.append(self._socket.recv(PATIENCE_SECONDS))
            reply = ForwardMsg.FromString(replies[-1])
            component = reply.delta.new_element.bidi_component
            if component.component_name == "petilla_room":
                self.form, self._widget, self._fragment = (
                    json.loads(component.json)[0],
                    component.id,
                    reply.delta.fragment_id,
                )
            if reply.HasField("navigation"):
                self._page = reply.navigation.page_script_hash
            if reply.metadata.cacheable:
                self._cached[reply.hash] = None
            if reply.WhichOneof("type") == "script_finished":
                self.received = b"".join(replies)
                return

    def click(self, answers: dict[str, str] | None, move: str | None = "on") -> str | None:
        """Answer the cell on screen and move. Returns None if the server acknowledged it, or else what went wrong."""
        given = answers and {feature: [category, None] for feature, category in answers.items()}
        event = {"id": uuid.uuid4().hex, "token": self.form["token"], "answers": given, "move": move}
        request = BackMsg()
        request.rerun_script.fragment_id, request.rerun_script.page_script_hash = self._fragment, self._page
        request.rerun_script.widget_states.widgets.add(
            id=_make_trigger_id(self._widget, "events"),
            json_trigger_value=json.dumps([{"event": "event", "value": event}]),
        )
        self._exchange(request)
        reply = self.form["reply"] or {}
        return reply["error"] if reply.get("id") == event["id"] else "no reply"
