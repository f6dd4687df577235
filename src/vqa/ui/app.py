"""Put the page, its files and the API together as one web application."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import gradio as gr
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import PlainTextResponse

from vqa.errors import VqaError
from vqa.ui.actions import Actions
from vqa.ui.corrections import corrections_dir
from vqa.ui.endpoints import add_endpoints
from vqa.ui.guard import Guard
from vqa.ui.models import Models
from vqa.ui.page import STATIC, THEME, Page
from vqa.ui.routes import router
from vqa.ui.scratch import Scratch
from vqa.ui.search import FolderSearch
from vqa.ui.uploads import UPLOAD_LIMIT
from vqa.ui.visitors import Visitors

_SWEEP_SECONDS = 60
_API_UPLOAD_SECONDS = 6 * 3600
# Importing torch slows every other thread, so the first page gets a head start.
_HEAD_START = 4


def create_app(
    models: Models,
    video: Path | None = None,
    auth: tuple[str, str] | None = None,
    local: bool = True,
    folder: Path | None = None,
) -> FastAPI:
    scratch = Scratch()
    api_uploads = scratch.path / "api"
    # Gradio takes these two from the environment alone.
    os.environ.update(GRADIO_TEMP_DIR=str(api_uploads), GRADIO_ANALYTICS_ENABLED="False")
    visitors = Visitors(scratch.path, corrections_dir())
    search = FolderSearch(folder, models, scratch.path) if folder else None

    with gr.Blocks(
        title="motion-vqa",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(_SWEEP_SECONDS, _API_UPLOAD_SECONDS),
    ) as blocks:
        Page(blocks, visitors, Actions(models, video), search)
        add_endpoints(models)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        chores = asyncio.create_task(_chores(models, visitors))
        try:
            yield
        finally:
            chores.cancel()
            visitors.close()
            scratch.delete()

    async def logged_in(request: Request) -> None:
        if not await blocks_app.is_authenticated(request):
            raise HTTPException(401)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.visitors = visitors
    if search:
        app.include_router(search.router, dependencies=[Depends(logged_in)])
    app.include_router(router, dependencies=[Depends(logged_in)])
    app.add_exception_handler(VqaError, lambda _, error: PlainTextResponse(str(error), 400))
    app.add_middleware(Guard, uploads=api_uploads, local=local)
    gr.mount_gradio_app(
        app,
        blocks,
        "/",
        auth=auth,
        theme=THEME,
        css_paths=STATIC / "page.css",
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        max_file_size=UPLOAD_LIMIT,
        show_error=False,
        run_history=False,
        enable_monitoring=False,
        mcp_server=False,
        ssr_mode=False,
        pwa=False,
    )
    blocks_app = app.routes[-1].app  # type: ignore[attr-defined]
    return app


async def _chores(models: Models, visitors: Visitors) -> None:
    await asyncio.sleep(_HEAD_START)
    models.start()
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        await asyncio.to_thread(visitors.sweep)
