"""`vqa summarize`: a summary and a timeline."""

from pathlib import Path
from typing import Annotated

import typer

import vqa
from vqa.cli import options
from vqa.cli.several import summarize_each
from vqa.export import FORMATS, format_for, render_timeline, save_timeline
from vqa.export.targets import check_not_source
from vqa.results import Detail, Timeline
from vqa.runtime.files import check_writable


def command(
    videos: Annotated[list[Path], typer.Argument(help="One or more video files.", readable=False)],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="Write to this file, whose extension picks the format. For several videos, a folder.",
            readable=False,
        ),
    ] = None,
    format_name: Annotated[str | None, typer.Option("--format", metavar="|".join(FORMATS))] = None,
    detail: Annotated[
        Detail, typer.Option(help="Every event, the main ones of each chapter, or chapters alone.")
    ] = Detail.EVENTS,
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
    chosen = format_name or (format_for(output) if output and len(videos) == 1 else "text")
    # A bad format or file is refused now, not after the work.
    render_timeline(Timeline("", []), chosen)
    if len(videos) > 1:
        summarize_each(
            videos,
            lambda: vqa.load(adapter, device, model, encoder),
            lambda video: video.summarize(first, last, detail=detail),
            output,
            chosen,
            as_json,
        )
        return
    if output:
        check_not_source(output, videos[0])
        check_writable(output)
    opened = options.open_video(videos[0], adapter, device, model, encoder)
    timeline = opened.summarize(first, last, detail=detail)
    if output:
        save_timeline(timeline, output, chosen)
    if as_json or not output:
        typer.echo(render_timeline(timeline, "json" if as_json else chosen), nl=False)
