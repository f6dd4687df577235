"""`vqa teach`: learn your own events from a few labelled clips."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vqa.cli import options
from vqa.cli.printing import print_saved
from vqa.export import json_text
from vqa.export.escaping import one_line

if TYPE_CHECKING:
    from vqa.events.taught import Taught


def command(
    labels: Annotated[Path, typer.Argument(help="Labels: JSON Lines or CSV.", readable=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write, such as golf.events.", readable=False)
    ],
    videos: Annotated[Path | None, typer.Option(help="Folder that holds the videos, flat or nested.")] = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    encoder: options.Encoder = None,
) -> None:
    """Learn events from a few labelled examples, and say how well each was learned."""
    from vqa.api import load

    model = load(adapter, device, encoder=encoder)
    taught = model.teach(labels, output, videos=videos, region=region, capture_fps=capture_fps)
    if as_json:
        rows = [
            each.model_dump() | {"accuracy": each.accuracy, "needs_more": each.needs_more}
            for each in taught.report
        ]
        typer.echo(json_text({"events": rows, "orders": taught.orders}))
    else:
        _print_report(taught)
    print_saved(output)


def _print_report(taught: Taught) -> None:
    width = max(len(one_line(label)) for label in ["event", *taught.labels])
    typer.secho(f"{'event':{width}}  kind   examples  right  false", bold=True)
    for each in taught.report:
        right, false = ("-", "-") if each.accuracy is None else (f"{each.accuracy:.0%}", str(each.false))
        advice = "  needs more examples" * each.needs_more
        typer.echo(
            f"{one_line(each.label):{width}}  {each.kind:5}  {each.examples:8}  {right:>5}  {false:>5}"
            + advice
        )
    for order in taught.orders:
        typer.echo(f"In order: {one_line(' > '.join(order))}")
    typer.secho("Each example was held out in turn. A point is right within two frames.", dim=True)
