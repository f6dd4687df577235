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
from vqa.results import Answer, Event, Moment, Span, Timeline, VideoInfo
from vqa.runtime.progress import Progress, on_progress

if TYPE_CHECKING:
    from vqa.api import Model, Video, load, open
    from vqa.library import Library

__all__ = [
    "Answer",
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
    "Progress",
    "Span",
    "Timeline",
    "Video",
    "VideoError",
    "VideoInfo",
    "VqaError",
    "VqaWarning",
    "load",
    "on_progress",
    "open",
]


def __getattr__(name: str) -> Any:
    """Import the API, and torch with it, only when it is used."""
    if name in {"Model", "Video", "load", "open"}:
        return getattr(import_module("vqa.api"), name)
    if name == "Library":
        return import_module("vqa.library").Library
    raise AttributeError(f"module 'vqa' has no attribute {name!r}")
