"""Results as a person reads them in a terminal."""

from collections.abc import Sequence
from pathlib import Path

import typer

from vqa.export.escaping import one_line
from vqa.export.timeline import findings_text, span_text
from vqa.results import Answer, Moment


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


def print_saved(path: Path) -> None:
    typer.echo(f"Saved {one_line(str(path))}", err=True)
