"""Results as a person reads them in a terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from vqa.export.escaping import one_line
from vqa.export.timeline import findings_text, span_text
from vqa.results import Answer, Moment
from vqa.runtime.clock import format_span

if TYPE_CHECKING:
    from vqa.library import Gap


def print_answer(answer: Answer, with_question: bool) -> None:
    if with_question:
        typer.secho(answer.question, bold=True)
    typer.echo(answer.text)
    if answer.evidence:
        typer.secho(
            "  evidence: " + ", ".join(span_text(span) for span in answer.evidence),
            dim=True,
        )


def print_moments(moments: Sequence[Moment]) -> None:
    for moment in moments:
        typer.echo(f"{span_text(moment)}  {findings_text(moment)}")
    if not moments:
        typer.echo("Not found.")


def print_gaps(heading: str, gaps: Sequence[Gap], most: int | None = None) -> None:
    if gaps:
        typer.echo(f"{heading}:", err=True)
    for gap in gaps[:most]:
        stretch = f" {format_span(gap.span.start, gap.span.end)}" if gap.span else ""
        typer.echo("  " + one_line(f"{gap.video}{stretch}: {gap.reason}"), err=True)
    if most and len(gaps) > most:
        typer.echo(f"  and {len(gaps) - most} more, which --json and -o list", err=True)


def print_saved(path: Path) -> None:
    typer.echo(f"Saved {one_line(str(path))}", err=True)
