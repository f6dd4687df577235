"""The one command: make the videos, run each group, print the tables."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.groups import CORE, GROUPS, with_prerequisites
from benchmarks.report import write_report
from benchmarks.runner import run_group
from benchmarks.settings import Llama, Settings
from benchmarks.videos import make_videos

SCRATCH = Path(tempfile.gettempdir(), "motion-vqa-benchmarks")


def command(
    scratch: Annotated[Path, typer.Option(help="Where the videos and the results are kept.")] = SCRATCH,
    footage: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Splice the busy videos from the clips in here."),
    ] = None,
    adapter: Annotated[str | None, typer.Option(metavar="DIR", help="An adapter from `vqa train`.")] = None,
    only: Annotated[
        str | None,
        typer.Option(help=f"Run these again and keep the other results: {', '.join(GROUPS)}."),
    ] = None,
    avx2: Annotated[
        bool, typer.Option("--avx2", help="Run the core groups with the instruction set capped at AVX2.")
    ] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Check the harness on tiny videos.")] = False,
    llama_cpp: Annotated[
        Path | None, typer.Option(exists=True, help="Time llama.cpp too: the path of its llama-mtmd-cli.")
    ] = None,
    gguf: Annotated[Path | None, typer.Option(exists=True, help="The language model for llama.cpp.")] = None,
    mmproj: Annotated[Path | None, typer.Option(exists=True, help="The vision tower for llama.cpp.")] = None,
    videos_only: Annotated[bool, typer.Option("--videos-only", help="Make the videos and stop.")] = False,
) -> None:
    """Time every feature and its peers, and print the ratios against the targets."""
    usual = CORE if avx2 else [name for name in GROUPS if name != "llama" or llama_cpp]
    chosen = only.split(",") if only else list(usual)
    llama = (
        Llama(program=llama_cpp.absolute(), model=gguf, tower=mmproj)
        if llama_cpp and gguf and mmproj
        else None
    )
    if "llama" in chosen and llama is None:
        raise typer.BadParameter("llama.cpp needs all of --llama-cpp, --gguf and --mmproj")
    if unknown := set(chosen) - set(GROUPS):
        raise typer.BadParameter(f"no group {min(unknown)!r}; choose from {', '.join(GROUPS)}")
    settings = Settings(
        scratch=scratch.resolve(),
        footage=footage and footage.resolve(),
        adapter=adapter,
        avx2=avx2,
        quick=quick,
        llama=llama,
    )
    make_videos(settings)
    if videos_only:
        return
    if not only and settings.results.exists():
        shutil.rmtree(settings.results)
    succeeded = [run_group(name, settings) for name in with_prerequisites(chosen, settings.results)]
    print(write_report(settings))
    print(f"Saved report.md and report.json in {settings.results}", file=sys.stderr)
    raise typer.Exit(0 if all(succeeded) else 1)


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(command)
app(prog_name="python -m benchmarks")
