"""The `vqa` command: finds the subcommand, shows progress and warnings, and turns a refusal into one line."""

import io
import os
import sys
import warnings
from importlib import import_module
from typing import Annotated, Any

import typer

from vqa.cli.meter import Meter
from vqa.errors import VqaError, VqaWarning
from vqa.runtime.progress import on_progress

COMMANDS = (
    "demo", "ui", "ask", "find", "summarize", "caption", "teach", "spot", "index", "search", "info", "frame",
    "eval", "train", "pretrain", "cache",
)  # fmt: skip
INTERRUPTED = 130

app = typer.Typer(
    help="Ask about a video, find moments and write timelines, with true times.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in COMMANDS:
    app.command(name)(import_module(f"vqa.cli.{name}").command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"motion-vqa {version('motion-vqa')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise take a code page that lacks most of Unicode.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    meter = Meter()

    def complain(kind: str, message: object) -> None:
        meter.erase()
        print(f"{kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)

    def show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, VqaWarning):
            complain("warning", message)

    with warnings.catch_warnings(), on_progress(meter):
        warnings.showwarning = show_warning
        try:
            app(prog_name="vqa")
        except VqaError as error:
            complain("error", error)
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        finally:
            meter.erase()
