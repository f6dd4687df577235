"""`python -m benchmarks.teaching DATA PART...`, where DATA holds the sets that docs/teaching.md names."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.teaching import accuracy
from benchmarks.teaching.speed import speed

SCRATCH = Path(tempfile.gettempdir(), "motion-vqa-teaching")


def command(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="golf, dark, repetitions, asked, strangers, golf-speed, dark-speed"),
    ] = None,
    split: Annotated[
        str, typer.Option(help="train judges on the training clips that were not shown.")
    ] = "test",
    scratch: Annotated[Path, typer.Option(help="Where the spliced videos are kept.")] = SCRATCH,
) -> None:
    known = {
        "golf": accuracy.golf,
        "dark": accuracy.dark,
        "repetitions": accuracy.repetitions,
        "asked": accuracy.asked,
        "strangers": accuracy.strangers,
        **{f"{name}-speed": partial(speed, name=name, scratch=scratch) for name in ("golf", "dark")},
    }
    if unknown := set(parts or ()) - set(known):
        raise typer.BadParameter(f"no part {min(unknown)!r}; choose from {', '.join(known)}")
    for part in parts or known:
        known[part](data.resolve(), split)


typer.run(command)
