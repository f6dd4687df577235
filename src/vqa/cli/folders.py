"""What the commands for folders and long videos share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vqa.export.escaping import one_line
from vqa.runtime.clock import format_span

if TYPE_CHECKING:
    from vqa.library import Gap

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder of videos, flat or nested.", readable=False)
]
Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Judge every keyframe of long footage, not a shortlist. Slow.")
]
NamePattern = Annotated[
    str | None,
    typer.Option(metavar="PATTERN", help="How file names give the recording time, such as %Y%m%d_%H%M%S."),
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Spread the videos over this Ray cluster.")
]


def print_gaps(heading: str, gaps: Sequence[Gap], most: int | None = None) -> None:
    if gaps:
        typer.echo(f"{heading}:", err=True)
    for gap in gaps[:most]:
        stretch = f" {format_span(gap.span.start, gap.span.end)}" if gap.span else ""
        typer.echo("  " + one_line(f"{gap.video}{stretch}: {gap.reason}"), err=True)
    if most and len(gaps) > most:
        typer.echo(f"  and {len(gaps) - most} more, which --json and -o list", err=True)
