"""`vqa spot`: every occurrence of taught events."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.cli.printing import print_saved
from vqa.cli.saving import check_reel, checked_format, save_moments
from vqa.errors import InputError
from vqa.export import json_text, label_counts, render_timeline, save_timeline, spotted_json
from vqa.results import Timeline
from vqa.runtime.files import write_atomically


def command(
    video: options.VideoPath,
    events: Annotated[Path, typer.Option(metavar="FILE", help="Events from `vqa teach`.", readable=False)],
    label: Annotated[list[str] | None, typer.Option(help="Only this event. Repeatable.")] = None,
    min_score: options.MinScore = None,
    output: options.Output = None,
    format_name: options.Format = None,
    clips: options.Clips = None,
    reel: options.Reel = None,
    pad: Annotated[
        float, typer.Option(min=0, help="Seconds to keep around each event in clips and reels.")
    ] = 1.0,
    start: options.Start = None,
    end: options.End = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    encoder: options.Encoder = None,
) -> None:
    """List every occurrence of the taught events, with its exact time, and count them."""
    from vqa.events.taught import load_events

    first, last = options.times(start, end)
    chosen = checked_format(format_name, output, video, events)
    check_reel(reel, video, events)
    taught = load_events(events)
    labels = label or taught.labels
    if unknown := set(labels) - set(taught.labels):
        raise InputError(f"{events} has no event {min(unknown)!r}; it has {', '.join(taught.labels)}")
    opened = options.open_video(video, adapter, device, None, encoder, region=region, capture_fps=capture_fps)
    found = [event for event in opened.spot(taught, min_score, start=first, end=last) if event.text in labels]
    counts = ", ".join(f"{name}: {count}" for name, count in label_counts(found, labels).items())
    timeline, shape = Timeline(counts, found), json_text(spotted_json(found, labels)) + "\n"
    if output and chosen == "json":
        write_atomically(output, shape)
    elif output:
        save_timeline(timeline, output, chosen)
    if output:
        print_saved(output)
    if as_json or not output:
        typer.echo(shape if as_json or chosen == "json" else render_timeline(timeline, chosen), nl=False)
    save_moments(opened, found, clips, reel, pad)
