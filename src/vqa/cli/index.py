"""`vqa index`: encode every video under a folder."""

from typing import TYPE_CHECKING, Annotated

import typer

import vqa
from vqa.cli import options
from vqa.cli.printing import print_gaps
from vqa.export import json_text

if TYPE_CHECKING:
    from vqa.library import Estimate


def command(
    folder: options.Folder,
    name_pattern: options.NamePattern = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would take.")] = False,
    ray: options.RayAddress = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Encode every video under a folder, for `vqa search`. Run it again to resume, or to take in changes."""
    from vqa.library import Library
    from vqa.library.results import indexed_json

    def announce(estimate: Estimate) -> None:
        typer.echo(_in_words(estimate), err=not dry_run or as_json)
        if dry_run:
            if as_json:
                typer.echo(json_text(vars(estimate)))
            raise typer.Exit

    if ray and device not in (None, "cpu", "cuda"):
        raise vqa.InputError(f"with --ray the device is the workers': cpu or cuda, not {device}")
    library = Library(folder, lambda: vqa.load(adapter, "cpu" if ray else device, model, encoder))
    gpus = None if device is None else device == "cuda"
    indexed = library.index(name_pattern=name_pattern, ray=ray, gpus=gpus, on_estimate=announce)
    summary = indexed_json(indexed)
    if as_json:
        typer.echo(json_text(summary))
    else:
        counts = [f"{count} {name}" for name, count in summary.items() if count and name != "unreadable"]
        typer.echo(f"{', '.join(counts)}." if counts else "No readable videos.")
    print_gaps("Could not be read", indexed.gaps)


def _in_words(estimate: Estimate) -> str:
    if not estimate.videos:
        return "Nothing to encode."
    (quickest, slowest), (least, most) = map(_time, estimate.seconds), map(_size, estimate.bytes)
    videos = f"{estimate.videos} video{'s' * (estimate.videos != 1)}"
    return (
        f"To encode: {videos}, {_time(estimate.footage_seconds)} of footage ({estimate.done} done already).\n"
        f"Expect about {slowest} and {most} of disk if it is busy, or {quickest} and {least} if it is still; "
        f"{_size(estimate.free_bytes)} is free."
    )


def _time(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def _size(count: float) -> str:
    return f"{max(count / 1e6, 1):.0f} MB" if count < 1e9 else f"{count / 1e9:,.1f} GB"
