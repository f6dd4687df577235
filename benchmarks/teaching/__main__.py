"""`python -m benchmarks.teaching DATA PART...`, where DATA holds the sets that docs/teaching.md names."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.teaching import accuracy, speed
from benchmarks.teaching.draws import Sets

SCRATCH = Path(tempfile.gettempdir(), "motion-vqa-teaching")
PARTS = {
    "golf": accuracy.golf,
    "dark": accuracy.dark,
    "repetitions": accuracy.repetitions,
    "asked": accuracy.asked,
    **{
        f"{name}-{part}": partial(measure, name=name)
        for name in ("golf", "dark")
        for part, measure in [
            ("strangers", accuracy.strangers),
            ("teach", partial(speed.teaching, scratch=SCRATCH)),
            ("spot", partial(speed.spotting, scratch=SCRATCH)),
        ]
    },
}


def command(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None,
    split: Annotated[
        str, typer.Option(help="train judges on the training clips that were not shown.")
    ] = "test",
    draws: Annotated[int, typer.Option(min=1, max=3, help="Sets of five clips to teach from.")] = 1,
    each: Annotated[int | None, typer.Option(min=1, help="Judge on so many clips of each kind.")] = None,
) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"no part {min(unknown)!r}; choose from {', '.join(PARTS)}")
    for part in parts or PARTS:
        PARTS[part](Sets(data.resolve(), split, draws, each))


typer.run(command)
