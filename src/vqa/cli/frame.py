"""`vqa frame`: save the frame that is on screen at a time."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.runtime.clock import parse_time


def command(
    video: options.VideoPath,
    time: Annotated[str, typer.Argument(help="A time such as 83.5, 1:23.5 or 0:01:23.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .png, .jpg or .webp file to write.", readable=False)
    ],
) -> None:
    """Save the frame on screen at a time, upright and at full size. Loads no model."""
    from vqa.export.stills import save_frame
    from vqa.media import open_footage

    seconds = parse_time(time)
    save_frame(open_footage(video), seconds, output)
