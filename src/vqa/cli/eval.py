"""`vqa eval`: score systems against labels."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options


def _split(values: list[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def command(
    labels: Annotated[
        list[Path] | None, typer.Argument(help="Labels: JSON Lines, CSV, or a benchmark's own files.")
    ] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            help="Systems to run, such as hybrid,vlm:frames=16,blind. The first is compared with the rest.",
            show_default="hybrid,vlm,blind",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Folder for the results. A run resumes from it.")
    ] = Path("eval-results"),
    predictions: Annotated[
        list[Path] | None, typer.Option(help="Score this file of predictions. Needs no videos. Repeatable.")
    ] = None,
    videos: Annotated[Path | None, typer.Option(help="Folder that holds the videos, flat or nested.")] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            help="Any of grounding,timelines,questions,captions,points.",
            show_default="all that the labels allow",
        ),
    ] = None,
    suite: Annotated[
        str | None,
        typer.Option(
            help="A made-up benchmark: motion, which is drawn, or pairs, naming or spliced, made from LABELS."
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(help="Score a seeded sample of this many videos a file.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Seed of the sample, the intervals and the suite.")] = 0,
    ray: options.RayAddress = None,
) -> None:
    """Score systems against labelled videos, with intervals and a report."""
    from rich.console import Console

    from vqa.eval import evaluate
    from vqa.eval.report.tables import print_tables

    results = evaluate(
        labels or [],
        _split(systems),
        output=output,
        predictions=predictions or [],
        suite=suite,
        videos=videos,
        tasks=_split(task),
        limit=limit,
        seed=seed,
        ray=ray,
    )
    console = Console()
    if not console.is_terminal:
        console.width = 240  # A file or a pipe has no edge to wrap at.
    print_tables(results, console)
    typer.echo(f"Report: {output / 'report.html'}", err=True)
