"""`vqa summarize`: a summary and a timeline."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import vqa
from vqa.cli import options
from vqa.cli.printing import print_saved
from vqa.cli.saving import checked_format
from vqa.cli.several import summarize_each
from vqa.export import render_timeline, save_timeline
from vqa.results import Detail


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
    format_name: options.Format = None,
    detail: Annotated[
        Detail, typer.Option(help="Every event, the main ones of each chapter, or chapters alone.")
    ] = Detail.EVENTS,
    start: options.Start = None,
    end: options.End = None,
    events: options.EventsFile = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Write a summary, and a timeline of events with their times."""
    first, last = options.times(start, end)
    view: dict[str, Any] = {"events": events, "region": region, "capture_fps": capture_fps}
    if len(videos) > 1:
        summarize_each(
            videos,
            lambda: partial(vqa.load(adapter, device, model, encoder).open, **view),
            lambda video: video.summarize(first, last, detail=detail),
            output,
            checked_format(format_name),
            as_json,
        )
        return
    chosen = checked_format(format_name, output, videos[0], events)
    opened = options.open_video(videos[0], adapter, device, model, encoder, **view)
    timeline = opened.summarize(first, last, detail=detail)
    if output:
        save_timeline(timeline, output, chosen)
        print_saved(output)
    if as_json or not output:
        typer.echo(render_timeline(timeline, "json" if as_json else chosen), nl=False)
