"""Lay out the page, and keep each tab's panels in step with its state."""

import asyncio
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import gradio as gr

from vqa.errors import VqaError
from vqa.ui.actions import Actions
from vqa.ui.guard import COOKIE
from vqa.ui.panels import PANELS, changed_panels, render
from vqa.ui.search import FolderSearch
from vqa.ui.visitors import USUAL_SENSITIVITY, Tab, Visitors

STATIC = Path(__file__).parent / "static"
THEME = gr.themes.Base(
    primary_hue="indigo",
    neutral_hue="slate",
    radius_size="lg",
    # The default fonts come from another host.
    font=[gr.themes.Font(name) for name in ("system-ui", "sans-serif")],
    font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "monospace")],
).set(body_background_fill="*neutral_50", body_background_fill_dark="*neutral_950")

_SCRIPTS = ("player.js", "frames.js", "sources.js", "webcam.js", "controls.js")
_REFRESH = 0.06  # Seconds between looks at running work.
_EVENT: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}


class Page:
    """Make it inside a `gr.Blocks`.

    Gradio's video, chat and file components are left out on purpose: they need a system FFmpeg,
    render Markdown, and serve their files to whoever has the address.
    """

    def __init__(
        self, blocks: gr.Blocks, visitors: Visitors, actions: Actions, search: FolderSearch | None
    ) -> None:
        self._visitors, self._actions = visitors, actions
        self._panels: dict[str, gr.HTML] = {}
        script = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in _SCRIPTS)
        header = _html(render("header"), "header", script)
        with gr.Column(elem_id="screen"):
            with gr.Column(elem_id="watch"):
                for name in ("player", "strip", "status"):
                    self._panel(name)
            with gr.Column(elem_id="talk"):
                self._panel("chat")
                question, ask = _prompt("question", "Ask about the video…", "Ask")
            with gr.Tabs(elem_id="tools"):
                with gr.Tab("Timeline"):
                    self._panel("timeline")
                with gr.Tab("Find", render_children=True):
                    with gr.Row(elem_id="search"):
                        query, find = _prompt("query", "Describe a moment: “a person falls”", "Find")
                        sensitivity = gr.Slider(
                            0,
                            100,
                            USUAL_SENSITIVITY,
                            step=1,
                            label="Sensitivity",
                            buttons=[],
                            elem_id="sensitivity",
                        )
                    self._panel("find")
                with gr.Tab("Teach", render_children=True):
                    self._panel("teach")
                with gr.Tab("Compare", render_children=True):
                    self._panel("compare")
                if search:
                    search.add_tab()

        panels = list(self._panels.values())
        blocks.load(self._arrive, None, panels, **_EVENT)
        blocks.unload(self._leave)
        header.act(self._act, None, panels, trigger_mode="multiple", **_EVENT)
        for triggers, action, control, outputs in [
            ([question.submit, ask.click], self._typed("ask", clears=question), question, [question]),
            ([query.submit, find.click], self._typed("find"), query, []),
            ([sensitivity.change], self._typed("sensitivity"), sensitivity, []),
        ]:
            gr.on(triggers, action, control, panels + outputs, trigger_mode="multiple", **_EVENT)

    def _panel(self, name: str) -> None:
        self._panels[name] = _html(render(name), name)

    async def _arrive(self, request: gr.Request) -> AsyncIterator[Any]:
        async for update in self._follow(self._perform(request, {"do": "arrive"})):
            yield update

    async def _act(self, message: gr.EventData, request: gr.Request) -> AsyncIterator[Any]:
        async for update in self._follow(self._perform(request, message._data)):
            yield update

    def _typed(self, action: str, clears: gr.Textbox | None = None) -> Callable[..., AsyncIterator[Any]]:
        async def typed(text: Any, request: gr.Request) -> AsyncIterator[Any]:
            tab = self._perform(request, {"do": action, "text": text})
            if clears and not tab.refusals:
                yield {clears: ""}
            async for update in self._follow(tab):
                yield update

        return typed

    def _leave(self, request: gr.Request) -> None:
        if cookie := request.cookies.get(COOKIE):
            self._visitors.of(cookie).leave(request.session_hash)

    def _perform(self, request: gr.Request, message: dict[str, Any]) -> Tab:
        try:
            tab = self._visitors.of(request.cookies.get(COOKIE)).tab(request.session_hash)
        except VqaError as error:
            raise gr.Error(str(error), print_exception=False) from error
        self._actions.perform(tab, message)
        return tab

    async def _follow(self, tab: Tab) -> AsyncIterator[Any]:
        """Send changes until the tab's work is done. Only one event does, so they keep their order."""
        if not tab.followed:
            tab.followed = True
            try:
                while True:
                    busy = tab.job is not None
                    if changed := changed_panels(tab):
                        yield {self._panels[name]: changed[name] for name in PANELS if name in changed}
                    elif not busy:
                        break
                    await asyncio.sleep(_REFRESH)
            finally:
                tab.followed = False
        # Gradio repeats an event's last update when it ends, by when that may be stale.
        yield {self._panels["status"]: gr.skip()}


def _html(value: str, name: str, script: str | None = None) -> gr.HTML:
    return gr.HTML(value, elem_id=name, js_on_load=script, apply_default_css=False)


def _prompt(name: str, placeholder: str, verb: str) -> tuple[gr.Textbox, gr.Button]:
    with gr.Row(elem_classes="prompt"):
        box = gr.Textbox(
            label=verb, placeholder=placeholder, container=False, max_lines=1, min_width=120, elem_id=name
        )
        return box, gr.Button(verb, variant="primary", scale=0, min_width=76, elem_id=f"{name}-button")
