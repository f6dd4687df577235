"""Stand between the network and Gradio, whose own defaults suit a public demo."""

import ipaddress
import json
import re
import secrets
from pathlib import Path
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vqa.ui.uploads import UPLOAD_LIMIT

COOKIE = "vqa_visitor"

_COOKIE_SECONDS = 400 * 86400  # The most that browsers allow. Each visit renews it.
_LONGEST_MESSAGE = 1_000_000  # Bytes in any request but an upload.
_UPLOADS = re.compile(r"/files|/gradio_api/upload")
# Not among them: Gradio's routes that serve its cache to anyone, fetch URLs, or run FFmpeg.
_ROUTES = re.compile(
    r"/(|config/?|login/?|logout|theme\.css|favicon\.ico|manifest\.json|(assets|static|svelte)/.+|files(/.+)?)"
    r"|/gradio_api/(info/?|openapi\.json|app_id/?|login_check/?|upload|cancel|reset/?"
    r"|queue/(join|data)|(call|heartbeat)/.+)"
)
_HEADERS = {
    # Gradio's page needs inline scripts and eval. What matters here is that no other host is named.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """`uploads` is Gradio's upload folder. With `local`, only a loopback name may address the server."""

    def __init__(self, app: ASGIApp, uploads: Path, local: bool) -> None:
        self._app, self._uploads, self._local = app, uploads, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"] == "/":
                    headers.append("Set-Cookie", _cookie(request))
            await send(message)

        try:
            self._check_address(request)
            self._check_length(request)
            if request.method == "POST" and re.match(r"/gradio_api/(queue|call)/", scope["path"]):
                self._check_files(body := await request.body())
                receive = _replaying(body, receive)
        except HTTPException as refusal:
            await PlainTextResponse(refusal.detail, refusal.status_code)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_address(self, request: Request) -> None:
        """Another site can reach a loopback port through the visitor's browser, even under its own name."""
        host = request.headers.get("host", "")
        if self._local and not is_loopback(re.sub(r":\d+\Z", "", host).strip("[]")):
            raise HTTPException(403, "this page answers only at localhost")
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "requests from other sites are refused")
        if not _ROUTES.fullmatch(request.scope["path"]):
            raise HTTPException(404)

    def _check_length(self, request: Request) -> None:
        if "transfer-encoding" in request.headers:
            raise HTTPException(411, "a request must state its Content-Length")
        limit = UPLOAD_LIMIT if _UPLOADS.fullmatch(request.scope["path"]) else _LONGEST_MESSAGE
        if int(request.headers.get("content-length", 0)) > limit:
            raise HTTPException(413, f"the request is larger than the limit of {limit / 1e6:g} MB")

    def _check_files(self, body: bytes) -> None:
        """Gradio takes any object with a `path`, in any input, for a file to copy or a URL to download."""

        def check(fields: dict[str, Any]) -> None:
            if isinstance(path := fields.get("path"), str):
                named = Path(path)
                if ".." in named.parts or not named.is_relative_to(self._uploads):
                    raise HTTPException(400, "a file must be uploaded: URLs and server paths are refused")

        try:
            json.loads(body, object_hook=check)
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, "the request is not JSON") from error


def _cookie(request: Request) -> str:
    known = re.fullmatch(r"[0-9a-f]{48}", request.cookies.get(COOKIE, ""))
    secret = known[0] if known else secrets.token_hex(24)
    # Strict would hide the cookie when a link leads here, and a new one would then replace it.
    return f"{COOKIE}={secret}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
