"""`vqa demo`: every task on one clip."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.cli.printing import print_answer, print_moments
from vqa.export import render_timeline

ANY_VIDEO_QUESTIONS = ("What happens in the video?", "Where does this take place?")


def command(
    video: Annotated[
        Path | None, typer.Argument(help="Your own video.", show_default="a drawn clip", readable=False)
    ] = None,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Summarize, find and answer on a short drawn clip, or on your own."""
    from vqa.synth.demo import QUERIES, QUESTIONS, draw_demo

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        opened = options.open_video(
            video or draw_demo(Path(scratch, "demo.mp4")), adapter, device, model, encoder
        )
        typer.secho("Summarize", bold=True)
        timeline = opened.summarize()
        typer.echo(render_timeline(timeline))
        own_query = timeline.events[0].text if timeline.events else opened.caption()
        for query in [own_query] if video else QUERIES:
            typer.secho(f"Find: {query}", bold=True)
            print_moments(opened.find(query))
            typer.echo()
        for question in ANY_VIDEO_QUESTIONS if video else QUESTIONS:
            print_answer(opened.ask(question), with_question=True)
