"""Ask about a video, find moments and write timelines, with times from the frames' own clock."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vqa.curve import Curve
from vqa.errors import (
    Cancelled,
    DamagedVideoWarning,
    InputError,
    LabelsError,
    ModelError,
    OutputError,
    VideoError,
    VqaError,
    VqaWarning,
)
from vqa.results import Answer, Box, Event, Moment, Place, Span, Timeline, VideoInfo
from vqa.runtime.progress import Progress, on_progress

if TYPE_CHECKING:
    from vqa.api import Model, Video, load, open, teach
    from vqa.events.taught import Taught, load_events
    from vqa.library import Library

__all__ = [
    "Answer",
    "Box",
    "Cancelled",
    "Curve",
    "DamagedVideoWarning",
    "Event",
    "InputError",
    "LabelsError",
    "Library",
    "Model",
    "ModelError",
    "Moment",
    "OutputError",
    "Place",
    "Progress",
    "Span",
    "Taught",
    "Timeline",
    "Video",
    "VideoError",
    "VideoInfo",
    "VqaError",
    "VqaWarning",
    "load",
    "load_events",
    "on_progress",
    "open",
    "teach",
]

_LAZY = {
    **dict.fromkeys(["Model", "Video", "load", "open", "teach"], "vqa.api"),
    **dict.fromkeys(["Taught", "load_events"], "vqa.events.taught"),
    "Library": "vqa.library",
}


def __getattr__(name: str) -> Any:
    """Import the API, and torch with it, only when it is used."""
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'vqa' has no attribute {name!r}")
