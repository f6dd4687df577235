"""`vqa summarize` on several videos."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from vqa.cli.printing import print_saved
from vqa.errors import InputError, VideoError
from vqa.export import SUFFIXES, json_text, render_timeline, save_timeline, timeline_json
from vqa.export.escaping import one_line
from vqa.results import Timeline
from vqa.runtime.files import check_writable

if TYPE_CHECKING:
    from vqa.api import Video


def summarize_each(
    videos: list[Path],
    load: Callable[[], Callable[[Path], Video]],
    summarize: Callable[[Video], Timeline],
    folder: Path | None,
    format: str,
    as_json: bool,
) -> None:
    """Go on past a video that is refused, and fail at the end. `load` gives what opens each."""
    if not folder and not as_json and format not in ("text", "json"):
        raise InputError(f"several videos need a {format} file each: name a folder with -o")
    targets = _targets(videos, folder, SUFFIXES[format]) if folder else {}
    open_video, refused = load(), 0
    for video in videos:
        try:
            timeline = summarize(open_video(video))
        except (VideoError, InputError) as error:
            typer.echo(f"error: {one_line(str(error))}", err=True)
            refused += 1
            continue
        if folder:
            save_timeline(timeline, targets[video], format)
            print_saved(targets[video])
        if as_json or (format == "json" and not folder):
            typer.echo(json_text({"video": str(video)} | timeline_json(timeline)))
        elif not folder:
            typer.echo(f"== {one_line(str(video))}\n{render_timeline(timeline)}")
    if refused:
        raise typer.Exit(1)


def _targets(videos: list[Path], folder: Path, suffix: str) -> dict[Path, Path]:
    if folder.name.endswith(tuple(SUFFIXES.values())) and not folder.is_dir():
        raise InputError(f"for several videos -o is a folder, not a file like {folder}; add --format")
    owners: dict[str, Path] = {}
    for video in videos:
        # Some disks do not tell upper case from lower.
        if (other := owners.setdefault(video.stem.casefold(), video)) != video:
            raise InputError(f"{other} and {video} would be written to one file; summarize them apart")
    targets = {video: folder / f"{video.stem}{suffix}" for video in videos}
    for target in targets.values():
        check_writable(target)
    return targets
