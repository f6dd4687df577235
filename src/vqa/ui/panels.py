"""Render a tab's state as HTML. Jinja escapes all text, so markup from a user or a model stays text."""

import re
from collections.abc import Iterator
from contextlib import suppress

import jinja2
import numpy as np

from vqa.curve import Curve
from vqa.errors import InputError
from vqa.export import FORMATS
from vqa.results import lanes
from vqa.runtime.clock import format_time, parse_time
from vqa.ui.clip import PLAYABLE_COPY
from vqa.ui.comparison import SCORES
from vqa.ui.sheet import cell_time
from vqa.ui.uploads import UPLOAD_LIMIT
from vqa.ui.visitors import USUAL_SENSITIVITY, Tab
from vqa.ui.worker import running

PANELS = ("player", "status", "strip", "chat", "timeline", "find", "teach", "compare")

_TIME = re.compile(r"(?<![\d:.])(\d+(?::\d\d){1,2}(?:\.\d+)?)(?![\d:])")
_FORMAT_NAMES = {
    "text": "Text",
    "json": "JSON",
    "md": "Markdown",
    "csv": "CSV",
    "srt": "SRT",
    "vtt": "WebVTT",
    "chapters": "Chapters",
}
_STAGE_NAMES = {f"Writing {PLAYABLE_COPY}": "Converting for the browser"}


def render(panel: str, tab: Tab | None = None) -> str:
    """With no tab, return the panel as a new visitor first sees it."""
    clip = tab.clip if tab else None
    refusal = tab.refusals.get(panel, "") if tab else ""
    return _templates.get_template(f"{panel}.html").render(tab=tab, clip=clip, refusal=refusal)


def changed_panels(tab: Tab) -> dict[str, str]:
    """Return the panels that differ from what the tab shows, and count them as sent."""
    changed = {panel: html for panel in PANELS if (html := render(panel, tab)) != tab.shown.get(panel)}
    tab.shown |= changed
    return changed


def split_at_times(text: str, duration: float) -> Iterator[tuple[str, float | None]]:
    """Yield the text in pieces, each with its seconds if it is a time in the video."""
    for place, piece in enumerate(_TIME.split(text)):
        seconds = None
        with suppress(InputError):
            if place % 2 and parse_time(piece) <= duration + 0.1:  # The end may have been rounded up.
                seconds = parse_time(piece)
        yield piece, seconds


def min_score(curve: Curve, sensitivity: float) -> float:
    """The middle of the slider is the model's own threshold. Its top takes every candidate."""
    return float(np.interp(sensitivity, [0, USUAL_SENSITIVITY, 100], [1, curve.threshold, 0]))


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("vqa.ui"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(time=format_time, cell_time=cell_time)
_templates.globals.update(
    formats={format: _FORMAT_NAMES.get(format, format) for format in FORMATS},
    lanes=lanes,
    min_score=min_score,
    running=running,
    score_names=SCORES,
    split_at_times=split_at_times,
    stage_names=_STAGE_NAMES,
    upload_limit=UPLOAD_LIMIT,
)
