"""`vqa caption`: one sentence about a video or a stretch of it."""

import typer

from vqa.cli import options
from vqa.export import caption_json, json_text


def command(
    video: options.VideoPath,
    start: options.Start = None,
    end: options.End = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Say in one sentence what happens."""
    first, last = options.times(start, end)
    caption = options.open_video(
        video, adapter, device, model, encoder, region=region, capture_fps=capture_fps
    ).caption(first, last)
    typer.echo(json_text(caption_json(caption)) if as_json else caption)
