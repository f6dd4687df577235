"""`vqa train`: fit an adapter to labelled videos."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vqa.cli import options

if TYPE_CHECKING:
    from vqa.training import TrainingReport


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the adapter.")],
    labels: Annotated[list[Path] | None, typer.Argument(help="Labels files.", readable=False)] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="DIR|scratch", help="The adapter to continue from.", show_default="shipped"
        ),
    ] = None,
    recipe: Annotated[
        Path | None, typer.Option(help="A TOML file of labels and settings.", readable=False)
    ] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the recipe's labels lie.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="LoRA steps.", show_default="by the data")] = None,
    copies: Annotated[
        int | None, typer.Option(min=0, help="Altered copies of each event.", show_default="4")
    ] = None,
    phrases: Annotated[int | None, typer.Option(min=1, help="Queries to teach the matcher with.")] = None,
    seed: int | None = None,
    motion: Annotated[
        bool | None, typer.Option("--motion/--no-motion", help="With --no-motion it reads keyframes alone.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The base model, by hub name or folder.")] = None,
    encoder: Annotated[str | None, typer.Option(help="The motion encoder, by name or folder.")] = None,
    device: options.Device = None,
) -> None:
    """Fit an adapter to your labels, for use with --adapter. A killed run goes on where it stopped."""
    from vqa.training import train

    named = {"encoder": encoder} if encoder else {}
    report = train(
        labels or [],
        output,
        recipe=recipe,
        data=data,
        device=device,
        start=start,
        model=model,
        motion=motion,
        steps=steps,
        copies=copies,
        phrases=phrases,
        seed=seed,
        **named,
    )
    if os.environ.get("RANK", "0") == "0":
        _print(report)


def _print(report: TrainingReport) -> None:
    resumed = f", resumed at step {report.resumed_at}" if report.resumed_at else ""
    typer.echo(f"started  from {report.started_from or 'scratch'}{resumed}")
    typer.echo(f"samples  {report.training_samples}, and {report.held_out_samples} held out")
    typer.echo(f"loss     {report.first_loss:.2f} at first, {report.last_loss:.2f} at last")
    if report.action_accuracy is not None:
        typer.echo(f"actions  {report.action_accuracy:.0%} of held-out windows named")
    typer.echo(f"saved    {report.folder}\n")
    if not report.after:
        typer.echo("No video could be held out, so there is no before and after: label more videos.")
        return
    typer.echo(f"{'on held-out videos':28} {'trials':>6} {'before':>7} {'after':>7}")
    for measure, after in report.after.items():
        shares = (f"{sum(trials) / len(trials):7.0%}" for trials in (report.before[measure], after))
        typer.echo(f"{measure:28} {len(after):6} {' '.join(shares)}")
