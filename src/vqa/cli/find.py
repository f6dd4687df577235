"""`vqa find`: every moment at which something happens."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.cli.folders import Exhaustive
from vqa.cli.printing import print_moments
from vqa.export import json_text, moments_json


def command(
    video: options.VideoPath,
    query: Annotated[str, typer.Argument(help='What to look for, such as "a person sits down".')],
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="0 lists every candidate.", show_default="calibrated")
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Save each moment here as a clip.")
    ] = None,
    pad: Annotated[float, typer.Option(min=0, help="Seconds to keep around each clip.")] = 0.0,
    start: options.Start = None,
    end: options.End = None,
    exhaustive: Exhaustive = False,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """List every moment that shows the query, best first, or say that there is none."""
    first, last = options.times(start, end)
    opened = options.open_video(video, adapter, device, model, encoder)
    moments = opened.find(query, min_score, start=first, end=last, exhaustive=exhaustive)
    if as_json:
        typer.echo(json_text(moments_json(query, moments)))
    else:
        print_moments(moments)
    if clips:
        for path in opened.save_clips(moments, clips, pad):
            typer.echo(f"Saved {path}", err=True)
