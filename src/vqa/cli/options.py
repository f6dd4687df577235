"""The arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vqa.export import FORMATS
from vqa.runtime.clock import parse_time

if TYPE_CHECKING:
    from vqa.api import Video

VideoPath = Annotated[Path, typer.Argument(help="A video file.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Start = Annotated[
    str | None, typer.Option(metavar="TIME", help="Look only from here: 83.5, 1:23.5 or 0:01:23.")
]
End = Annotated[str | None, typer.Option(metavar="TIME", help="Look only up to here.")]

EventsFile = Annotated[
    Path | None, typer.Option("--events", metavar="FILE", help="Events from `vqa teach`.", readable=False)
]
Region = Annotated[
    str | None,
    typer.Option(metavar="X,Y,W,H", help="Look only at this part: in pixels, or shares such as 0.5,0,0.5,1."),
]
CaptureFps = Annotated[
    float | None, typer.Option(metavar="FPS", help="The rate at which slow motion was shot, such as 240.")
]
MinScore = Annotated[
    float | None, typer.Option(min=0, max=1, help="0 lists every candidate.", show_default="calibrated")
]
Clips = Annotated[
    Path | None, typer.Option(metavar="DIR", file_okay=False, help="Save each one here as a clip.")
]
Reel = Annotated[
    Path | None, typer.Option(metavar="FILE.mp4", help="Save them all as one video.", readable=False)
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="Write to this file; its extension picks the format.", readable=False
    ),
]
Format = Annotated[str | None, typer.Option("--format", metavar="|".join(FORMATS))]

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder of videos, flat or nested.", readable=False)
]
Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Judge every keyframe of long footage, not a shortlist. Slow.")
]
NamePattern = Annotated[
    str | None,
    typer.Option(metavar="PATTERN", help="How file names give the recording time, such as %Y%m%d_%H%M%S."),
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Spread the videos over this Ray cluster.")
]

_PANEL = "Model"
AdapterName = Annotated[
    str | None, typer.Option(metavar="DIR", help="An adapter from `vqa train`.", rich_help_panel=_PANEL)
]
Device = Annotated[
    str | None, typer.Option(help="cpu, cuda or mps.", show_default="the best here", rich_help_panel=_PANEL)
]
BaseModel = Annotated[
    str | None, typer.Option(metavar="DIR", help="A local copy of the base VLM.", rich_help_panel=_PANEL)
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="A local copy of the motion encoder.", rich_help_panel=_PANEL),
]


def open_video(
    path: Path,
    adapter: str | None,
    device: str | None,
    model: str | None,
    encoder: str | None,
    **options: Any,
) -> Video:
    from vqa.media import open_footage

    footage = open_footage(path)  # First, so that a bad file is refused without waiting for torch.
    from vqa.api import load

    return load(adapter, device, model, encoder).open(footage, **options)


def times(start: str | None, end: str | None) -> tuple[float | None, float | None]:
    return None if start is None else parse_time(start), None if end is None else parse_time(end)
