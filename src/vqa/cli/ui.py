"""`vqa ui`: the page."""

from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.errors import InputError


def command(
    video: Annotated[
        Path | None, typer.Argument(help="A video to open in place.", show_default=False, readable=False)
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="An indexed folder to search from the page.", readable=False),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Where to listen.", show_default="7860, or the next free"),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it needs --auth.")
    ] = "127.0.0.1",
    auth: Annotated[
        str | None, typer.Option(metavar="USER:PASSWORD", envvar="VQA_AUTH", help="Make visitors log in.")
    ] = None,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Serve a page on which to drop in a clip, ask about it, and click to the moment."""
    login = None if auth is None else _login(auth)
    if video:
        _check_header(video)
    if folder and not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    from vqa.ui.models import Models
    from vqa.ui.server import Server

    server = Server(Models.named(adapter, device, model, encoder), video, host, port, login, folder)
    typer.echo(f"The page is at {server.url}  (Ctrl+C stops it)")
    server.run()


def _login(auth: str) -> tuple[str, str]:
    user, _, password = auth.partition(":")
    if not user or not password:
        raise InputError("write --auth as USER:PASSWORD")
    return user, password


def _check_header(video: Path) -> None:
    """Refuse what is no video, without making the page wait for a pass over a large file."""
    from vqa.media.container import open_video
    from vqa.media.identity import FileIdentity

    FileIdentity(video)
    with open_video(video.absolute()):
        pass
