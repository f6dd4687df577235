"""The Folder tab: search the one folder that the server was started with."""

import asyncio
import secrets
import shutil
import tempfile
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from vqa.export.escaping import one_line
from vqa.library import Hit, Library, Search, save_report
from vqa.library.report import save_hit, thumbnail
from vqa.media import open_footage
from vqa.runtime.clock import format_span
from vqa.ui.models import Models
from vqa.ui.worker import Job, Worker

TOP = 12  # Moments, unless every one is asked for.
KEPT_SEARCHES = 20
_REFRESH = 0.2
_PRIVATE = {"Cache-Control": "private, no-store"}
_TEMPLATES = Environment(loader=PackageLoader("vqa.ui"), autoescape=True, undefined=StrictUndefined)


class FolderSearch:
    """A visitor never names a path: files are reached only as the hits of a search, by its secret token."""

    def __init__(self, folder: Path, models: Models, scratch: Path) -> None:
        self._folder, self._models, self._scratch = folder, models, scratch
        self._worker = Worker()
        self._searches: dict[str, tuple[Search, Path]] = {}
        self._jobs: dict[str | None, Job] = {}
        self._writing = threading.Lock()
        self.router = APIRouter(prefix="/files/folder/{token}")
        self.router.get("/{place}/thumbnail")(self._thumbnail)
        self.router.get("/{place}/clip")(self._clip)
        self.router.get("/all/report")(self._report)

    def add_tab(self) -> None:
        """Call it inside a `gr.Tabs`."""
        with gr.Tab("Folder", render_children=True):
            with gr.Row(elem_classes="prompt"):
                hint = f"Search {one_line(self._folder.resolve().name)}: “a person falls”"
                query = _box("Search the folder", hint, "folder-query")
                search = gr.Button(
                    "Search", variant="primary", scale=0, min_width=76, elem_id="folder-button"
                )
            with gr.Row():
                since = _box("Since", "Since 2025-03-01 18:30", "folder-since")
                until = _box("Until", "Until 2025-03-02", "folder-until")
                every = gr.Checkbox(label=f"Go on past {TOP} moments", container=False)
                stop = gr.Button("Stop", scale=0, min_width=76, size="md")
            results = gr.HTML(elem_id="folder", apply_default_css=False)
        private: dict[str, Any] = {
            "api_visibility": "private",
            "show_progress": "hidden",
            "concurrency_limit": None,
        }
        triggers = [query.submit, since.submit, until.submit, search.click]
        gr.on(triggers, self._search, [query, since, until, every], results, **private)
        stop.click(self._stop, **private)

    async def _search(
        self, query: str, since: str, until: str, every: bool, request: gr.Request
    ) -> AsyncIterator[str]:
        token = secrets.token_urlsafe(16)

        def work(job: Job) -> None:
            library = Library(self._folder, lambda: self._models.hybrid(job.check))
            found = library.search(
                query, since=since or None, until=until or None, top=None if every else TOP
            )
            self._searches[token] = found, Path(tempfile.mkdtemp(dir=self._scratch))
            for old in list(self._searches)[:-KEPT_SEARCHES]:
                shutil.rmtree(self._searches.pop(old)[1], ignore_errors=True)

        job = self._jobs[request.session_hash] = self._worker.submit("Searching the folder", work)
        try:
            while not job.done:
                yield self._render(job, token)
                await asyncio.sleep(_REFRESH)
        finally:
            job.cancelled = True  # The tab may have been closed.
            self._jobs.pop(request.session_hash, None)
        yield self._render(job, token)

    def _stop(self, request: gr.Request) -> None:
        if job := self._jobs.get(request.session_hash):
            job.cancelled = True

    def _render(self, job: Job, token: str) -> str:
        return _TEMPLATES.get_template("folder.html").render(
            job=job,
            search=self._searches[token][0] if token in self._searches else None,
            url=f"/files/folder/{token}",
            name=lambda video: one_line(video.relative_to(self._folder).as_posix()),
            span=lambda span: format_span(span.start, span.end),
        )

    def _thumbnail(self, token: str, place: int) -> Response:
        hit = self._hit(token, place)
        return Response(
            thumbnail(open_footage(hit.video), hit.middle), media_type="image/jpeg", headers=_PRIVATE
        )

    def _clip(self, token: str, place: int) -> FileResponse:
        hit, path = self._hit(token, place), self._found(token)[1] / f"{place}.mp4"
        with self._writing:
            if not path.exists():
                save_hit(open_footage(hit.video), hit, path)
        return FileResponse(path, media_type="video/mp4", headers=_PRIVATE)

    def _report(self, token: str) -> FileResponse:
        search, folder = self._found(token)
        with self._writing:
            if not (folder / "report.zip").exists():
                save_report(search, folder / "report" / "report.html")
                shutil.make_archive(str(folder / "report"), "zip", folder / "report")
        return FileResponse(folder / "report.zip", filename="report.zip", headers=_PRIVATE)

    def _found(self, token: str) -> tuple[Search, Path]:
        if (found := self._searches.get(token)) is None:
            raise HTTPException(404)
        return found

    def _hit(self, token: str, place: int) -> Hit:
        hits = self._found(token)[0].moments
        if not 0 <= place < len(hits):
            raise HTTPException(404)
        return hits[place]


def _box(label: str, hint: str, name: str) -> gr.Textbox:
    return gr.Textbox(
        label=label, placeholder=hint, container=False, max_lines=1, min_width=120, elem_id=name
    )
