"""`vqa find`: every moment at which something happens."""

from typing import Annotated

import typer

from vqa.cli import options
from vqa.cli.printing import print_moments
from vqa.cli.saving import check_reel, save_moments
from vqa.export import json_text, moments_json


def command(
    video: options.VideoPath,
    query: Annotated[str, typer.Argument(help='What to look for, such as "a person sits down".')],
    min_score: options.MinScore = None,
    clips: options.Clips = None,
    reel: options.Reel = None,
    pad: Annotated[float, typer.Option(min=0, help="Seconds to keep around each clip.")] = 0.0,
    start: options.Start = None,
    end: options.End = None,
    exhaustive: options.Exhaustive = False,
    events: options.EventsFile = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """List every moment that shows the query, best first, or say that there is none."""
    first, last = options.times(start, end)
    check_reel(reel, video, events)
    opened = options.open_video(
        video, adapter, device, model, encoder, events=events, region=region, capture_fps=capture_fps
    )
    moments = opened.find(query, min_score, start=first, end=last, exhaustive=exhaustive)
    if as_json:
        typer.echo(json_text(moments_json(query, moments)))
    else:
        print_moments(moments)
    save_moments(opened, moments, clips, reel, pad)
