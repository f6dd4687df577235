"""`vqa search`: rank the moments of a whole folder."""

from pathlib import Path
from typing import Annotated

import typer

import vqa
from vqa.cli import options
from vqa.cli.printing import print_gaps
from vqa.export import json_text
from vqa.export.escaping import one_line
from vqa.runtime.clock import format_span

MOST_GAPS = 10


def command(
    folder: options.Folder,
    query: Annotated[str, typer.Argument(help='What to look for, such as "a person falls".')],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write a report with clips: .html or .csv.", readable=False),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="WHEN", help='Only what was recorded from then: 2025-03-01 or "2025-03-01 18:30".'
        ),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Only up to then. A day is included whole.")
    ] = None,
    name_pattern: options.NamePattern = None,
    min_score: options.MinScore = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="Stop at so many moments.", show_default="all")
    ] = None,
    exhaustive: options.Exhaustive = False,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """List the moments that show the query in an indexed folder, best first."""
    from vqa.library import Library, save_report
    from vqa.library.report import check_report
    from vqa.library.results import search_json

    if output:
        check_report(output)
    found = Library(folder, lambda: vqa.load(adapter, device, model, encoder)).search(
        query, min_score, since=since, until=until, name_pattern=name_pattern, top=top, exhaustive=exhaustive
    )
    if as_json:
        typer.echo(json_text(search_json(found)))
    else:
        for hit in found.moments:
            clock = f"  {hit.recorded} ({hit.recorded.source})" if hit.recorded else ""
            typer.echo(
                f"{one_line(str(hit.video))}  {format_span(hit.start, hit.end)}  score {hit.score:.2f}{clock}"
            )
        if not found.moments:
            typer.echo("Not found." if found.videos else "No video could be searched.")
    for limit in found.limits():
        typer.echo(limit, err=True)
    print_gaps("Not searched", found.gaps, MOST_GAPS)
    if output:
        save_report(found, output)
        typer.echo(f"Report: {output}", err=True)
