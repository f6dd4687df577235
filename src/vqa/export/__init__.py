"""Write results as text, and moments as clips."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vqa.export.shapes import (
    answer_json,
    caption_json,
    info_json,
    json_text,
    label_counts,
    moments_json,
    span_json,
    spotted_json,
    timeline_json,
)
from vqa.export.timeline import FORMATS, SUFFIXES, format_for, render_timeline, save_timeline

if TYPE_CHECKING:
    from vqa.export.browser import plays_in_browser, save_playable_copy
    from vqa.export.clips import save_clip, save_clips, save_reel

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "answer_json",
    "caption_json",
    "format_for",
    "info_json",
    "json_text",
    "label_counts",
    "moments_json",
    "plays_in_browser",
    "render_timeline",
    "save_clip",
    "save_clips",
    "save_playable_copy",
    "save_reel",
    "save_timeline",
    "span_json",
    "spotted_json",
    "timeline_json",
]

# These need FFmpeg and NumPy, which `vqa --help` should not wait for.
_LAZY = {
    "plays_in_browser": "browser",
    "save_playable_copy": "browser",
    "save_clip": "clips",
    "save_clips": "clips",
    "save_reel": "clips",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
