"""The files that commands write. A bad format or file is refused before the work, not after it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from vqa.cli.printing import print_saved
from vqa.errors import InputError
from vqa.export import format_for, render_timeline
from vqa.export.targets import check_not_source
from vqa.results import Span, Timeline
from vqa.runtime.files import check_writable

if TYPE_CHECKING:
    from vqa.api import Video


def checked_format(
    name: str | None, output: Path | None = None, video: Path | None = None, events: Path | None = None
) -> str:
    chosen = name or (format_for(output) if output else "text")
    render_timeline(Timeline("", []), chosen)
    if output:
        _check_target(output, video, events)
    return chosen


def check_reel(reel: Path | None, video: Path, events: Path | None) -> None:
    if reel:
        if reel.suffix.lower() != ".mp4":
            raise InputError(f"cannot write {reel}: a reel is an MP4, so end its name in .mp4")
        _check_target(reel, video, events)


def _check_target(target: Path, video: Path | None, events: Path | None) -> None:
    check_not_source(target, video)
    check_not_source(target, events, "events file")
    check_writable(target)


def save_moments(
    video: Video, moments: Sequence[Span], clips: Path | None, reel: Path | None, pad: float
) -> None:
    paths = video.save_clips(moments, clips, pad) if clips else []
    paths += [video.save_reel(moments, reel, pad)] if reel and moments else []
    for path in paths:
        print_saved(path)
    if reel and not moments:
        typer.echo(f"Nothing was found, so {reel} was not written.", err=True)
