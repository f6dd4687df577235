"""`vqa cache`: show or clear the feature cache, or forget an indexed folder."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.errors import InputError
from vqa.export import json_text
from vqa.export.escaping import one_line
from vqa.features.store import FeatureStore


class Action(StrEnum):
    SHOW = "show"
    CLEAR = "clear"
    FORGET = "forget"


def command(
    action: Annotated[Action, typer.Argument()] = Action.SHOW,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The indexed folder to forget.", readable=False)
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the feature cache, or clear it. VQA_CACHE_DIR moves it, and VQA_CACHE_GB caps it.

    An indexed folder is spared by the cap and by `clear`, until `vqa cache forget DIR`.
    """
    from vqa.library import Library
    from vqa.library.catalog import indexed_folders

    if (action == Action.FORGET) != (folder is not None):
        raise InputError("a folder goes with `forget`, and only with that: vqa cache forget DIR")
    store = FeatureStore()
    if folder is not None:
        Library(folder).forget()
    if action == Action.CLEAR:
        store.clear()
    usage, indexed = store.usage(), list(map(str, indexed_folders()))
    if as_json:
        typer.echo(json_text({**vars(usage), "folder": str(usage.folder), "indexed": indexed}))
        return
    typer.echo(f"folder  {usage.folder}\nvideos  {usage.videos}")
    typer.echo(f"size    {usage.bytes / 1e6:.1f} MB of {usage.limit_bytes / 1e6:.0f} MB")
    if indexed:
        typer.echo(f"indexed {usage.indexed_bytes / 1e6:.1f} MB more, kept until `vqa cache forget DIR`:")
        typer.echo("\n".join(f"  {one_line(root)}" for root in indexed))
