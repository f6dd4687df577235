"""Results as a person reads them in a terminal."""

from collections.abc import Sequence

import typer

from vqa.results import Answer, Moment
from vqa.runtime.clock import format_span


def print_answer(answer: Answer, with_question: bool) -> None:
    if with_question:
        typer.secho(answer.question, bold=True)
    typer.echo(answer.text)
    if answer.evidence:
        typer.secho(
            "  evidence: " + ", ".join(format_span(span.start, span.end) for span in answer.evidence),
            dim=True,
        )


def print_moments(moments: Sequence[Moment]) -> None:
    for moment in moments:
        typer.echo(f"{format_span(moment.start, moment.end)}  score {moment.score:.2f}")
    if not moments:
        typer.echo("Not found.")
