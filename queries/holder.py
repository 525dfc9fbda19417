"""The one process that keeps a study open, serves it to other processes, and keeps its read-only copy fresh."""

import hmac
import logging
import os
import secrets
import socketserver
import threading
from contextlib import suppress
from pathlib import Path

from queries import wire
from queries.database import Database, copy_path, remove_drafts
from queries.errors import BusyError, StudyError

PUBLISH_SECONDS = 15


class _Request(socketserver.StreamRequestHandler):
    server: "Holder"
    timeout = 60
    disable_nagle_algorithm = True

    def handle(self) -> None:
        database, key = self.server.database, self.server.key.encode()
        try:
            if not hmac.compare_digest(self.rfile.read(len(key)), key):
                return
            header, frames = wire.receive(self.rfile)
        except (OSError, ValueError):
            return  # The asker went away before its request was whole, so nothing is applied.
        calls, results = wire.unpack_calls(header, frames), []
        try:
            match header["operation"]:
                case "read":
                    results = [database.read(*calls)]
                case "write":
                    database.write(calls, header["token"])
                case "publish":
                    database.publish(Path(header["target"]), header["content"])
        except (StudyError, OSError) as error:
            wire.send(self.wfile, {"error": str(error), "is_busy": isinstance(error, BusyError)})
        else:
            wire.send(self.wfile, {}, results)


class Holder(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, path: Path) -> None:
        self.database = Database(path, writable=True)
        super().__init__(("127.0.0.1", 0), _Request)
        self.key = secrets.token_hex(32)
        self._address = wire.address_path(path)
        remove_drafts(copy_path(path))
        remove_drafts(copy_path(path, "pseudonyms"))
        self._has_announced = False
        with suppress(OSError):  # On a full disk the study can still be browsed, and the publisher tries again.
            self._announce()
        self._released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        self._publisher = threading.Thread(target=self._keep_publishing, daemon=True)
        self._publisher.start()

    def _announce(self) -> None:
        self._address.unlink(missing_ok=True)
        with os.fdopen(os.open(self._address, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{self.server_address[1]} {self.key}")
        self._has_announced = True

    def _publish(self) -> None:
        try:
            if not self._has_announced:
                self._announce()
            self.database.publish(copy_path(self.database.path), "public")
        except (StudyError, OSError) as error:
            logging.getLogger(__name__).warning("The read-only copy was not refreshed. %s", error)

    def _keep_publishing(self) -> None:
        self._publish()
        while not self._released.wait(PUBLISH_SECONDS):
            self._publish()
        self._publish()

    def release(self) -> None:
        self._released.set()
        self._address.unlink(missing_ok=True)
        self.shutdown()
        self.server_close()
        self._publisher.join()
        self.database.close()
