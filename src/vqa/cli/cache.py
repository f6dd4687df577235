"""`vqa cache`: show or clear the feature cache."""

from enum import StrEnum
from typing import Annotated

import typer

from vqa.cli import options
from vqa.export import json_text
from vqa.features.store import FeatureStore


class Action(StrEnum):
    SHOW = "show"
    CLEAR = "clear"


def command(
    action: Annotated[Action, typer.Argument()] = Action.SHOW, as_json: options.AsJson = False
) -> None:
    """Show the feature cache, or clear it. VQA_CACHE_DIR moves it, and VQA_CACHE_GB caps it."""
    store = FeatureStore()
    if action == Action.CLEAR:
        store.clear()
    usage = store.usage()
    if as_json:
        typer.echo(json_text({**vars(usage), "folder": str(usage.folder)}))
    else:
        typer.echo(f"folder  {usage.folder}\nvideos  {usage.videos}")
        typer.echo(f"size    {usage.bytes / 1e6:.1f} MB of {usage.limit_bytes / 1e6:.0f} MB")
