"""`vqa train`: fit an adapter to labelled videos."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.runtime.hub import BASE_MODEL, MOTION_ENCODER


def command(
    labels: Annotated[list[Path], typer.Argument(help="Labels files.", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the adapter.")],
    steps: Annotated[int, typer.Option(min=1, help="LoRA steps, of four lessons each.")] = 250,
    phrases: Annotated[int, typer.Option(min=1, help="Queries to teach the matcher with.")] = 3000,
    seed: int = 0,
    motion: Annotated[bool, typer.Option(help="With --no-motion the adapter reads keyframes alone.")] = True,
    model: Annotated[str, typer.Option(help="A SmolVLM2, by hub name or folder.")] = BASE_MODEL,
    encoder: Annotated[
        str, typer.Option(help="A V-JEPA 2 or VideoMAE, by hub name or folder.")
    ] = MOTION_ENCODER,
    device: options.Device = None,
) -> None:
    """Fit a new adapter, for use with --adapter."""
    from vqa.training import train

    report = train(
        labels,
        output,
        model=model,
        encoder=encoder if motion else None,
        steps=steps,
        phrases=phrases,
        seed=seed,
        device=device,
    )
    typer.echo(f"samples  {report.training_samples}, and {report.held_out_samples} held out")
    typer.echo(f"loss     {report.first_loss:.2f} at first, {report.last_loss:.2f} at last")
    if report.action_accuracy is not None:
        typer.echo(f"actions  {report.action_accuracy:.0%} of held-out windows named")
    typer.echo(f"saved    {report.folder}")
