"""Listen on a port, and serve the page there."""

import logging
import socket
from pathlib import Path

import uvicorn

from vqa.errors import InputError
from vqa.ui.app import create_app
from vqa.ui.guard import is_loopback
from vqa.ui.models import Models

USUAL_PORTS = range(7860, 7880)


class Server:
    """It listens from the moment it is made. With no `port` it takes the first free one of the usual."""

    def __init__(
        self,
        models: Models,
        video: Path | None = None,
        host: str = "127.0.0.1",
        port: int | None = None,
        auth: tuple[str, str] | None = None,
        folder: Path | None = None,
    ) -> None:
        if not is_loopback(host) and auth is None:
            raise InputError(f"--host {host} lets other machines in, so it needs --auth USER:PASSWORD")
        self._socket = _listen(host, port)
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{self._socket.getsockname()[1]}"
        app = create_app(models, video, auth, is_loopback(host), folder)
        # An open tab never hangs up, so stopping does not wait for it.
        config = uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        # Each connection that stopping cuts would be logged as an error.
        logging.getLogger("uvicorn.error").filters = [lambda _: not self._server.should_exit]

    def run(self) -> None:
        """Serve until interrupted or stopped, then delete all uploads."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
    raise InputError(f"cannot listen on {host}, port {candidate}: {cause}; choose another --host or --port")
