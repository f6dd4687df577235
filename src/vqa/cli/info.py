"""`vqa info`: what was measured from a video's frames."""

import typer

from vqa.cli import options
from vqa.export import info_json, json_text
from vqa.runtime.clock import format_time


def command(video: options.VideoPath, as_json: options.AsJson = False) -> None:
    """Show a video's duration, size as displayed and frame rate. Loads no model."""
    from vqa.media import open_footage

    info = open_footage(video).info
    if as_json:
        typer.echo(json_text(info_json(info)))
    else:
        typer.echo(f"duration  {format_time(info.duration, 3)}")
        typer.echo(f"size      {info.width}x{info.height}")
        typer.echo(f"fps       {info.fps:g}")
