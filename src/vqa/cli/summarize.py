"""`vqa summarize`: a summary and a timeline."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.export import FORMATS, format_for, render_timeline, save_timeline
from vqa.export.targets import check_not_source
from vqa.results import Timeline
from vqa.runtime.files import check_writable


def command(
    video: options.VideoPath,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="Write to this file; its extension picks the format.", readable=False
        ),
    ] = None,
    format_name: Annotated[str | None, typer.Option("--format", metavar="|".join(FORMATS))] = None,
    start: options.Start = None,
    end: options.End = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Write a summary, and a timeline of events with their times."""
    first, last = options.times(start, end)
    chosen = format_name or (format_for(output) if output else "text")
    # A bad format or file is refused now, not after the work.
    render_timeline(Timeline("", []), chosen)
    if output:
        check_not_source(output, video)
        check_writable(output)
    timeline = options.open_video(video, adapter, device, model, encoder).summarize(first, last)
    if output:
        save_timeline(timeline, output, chosen)
    if as_json or not output:
        typer.echo(render_timeline(timeline, "json" if as_json else chosen), nl=False)
