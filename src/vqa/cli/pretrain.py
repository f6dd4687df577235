"""`vqa pretrain`: train a motion encoder on unlabelled footage."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options

_CHECKPOINT = "the checkpoint's"


def command(
    videos: Annotated[
        list[Path], typer.Argument(help="Videos, folders of them, or labels files.", readable=False)
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the encoder.")],
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            "--encoder",
            metavar="NAME",
            help="videomae, slowfast, or a checkpoint of either.",
            show_default="a new VideoMAE",
        ),
    ] = None,
    steps: Annotated[int | None, typer.Option(help="Stop after this many.", show_default="2000")] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop after training for this long.")] = None,
    batch: Annotated[int, typer.Option(help="Windows in a step.")] = 16,
    frames: Annotated[
        int | None, typer.Option(help="In a window.", show_default=f"{_CHECKPOINT}, or 16")
    ] = None,
    size: Annotated[
        int | None, typer.Option(help="In pixels.", show_default=f"{_CHECKPOINT}, or 128")
    ] = None,
    width: Annotated[int | None, typer.Option(help="Of a new VideoMAE.", show_default="256")] = None,
    layers: Annotated[int | None, typer.Option(help="Of a new VideoMAE.", show_default="6")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="At its peak.", show_default="by model")] = None,
    memory: Annotated[float, typer.Option(metavar="GB", help="Decoded frames to hold at a time.")] = 2.0,
    seed: int = 0,
    device: options.Device = None,
) -> None:
    """Train a motion encoder on unlabelled videos, for use with --encoder. Run it again to resume."""
    from vqa.training.pretraining import pretrain

    report = pretrain(
        videos,
        output,
        start=start,
        steps=steps,
        minutes=minutes,
        batch=batch,
        frames=frames,
        size=size,
        width=width,
        layers=layers,
        learning_rate=learning_rate,
        memory=memory,
        seed=seed,
        device=device,
    )
    resumed = f", resumed after {report.resumed_at}" if report.resumed_at else ""
    typer.echo(f"footage  {report.videos} videos, {report.footage_seconds / 60:.1f} minutes")
    typer.echo(f"steps    {report.steps}{resumed}")
    typer.echo(f"loss     {report.first_loss:.3f} at first, {report.last_loss:.3f} at last")
    typer.echo(f"saved    {report.folder}")
