"""`vqa ask`: answer questions about a video."""

import json
from pathlib import Path
from typing import Annotated

import typer

from vqa.cli import options
from vqa.cli.printing import print_answer
from vqa.errors import InputError
from vqa.export import answer_json, json_text
from vqa.results import Answer


def command(
    video: options.VideoPath,
    questions: Annotated[list[str], typer.Argument(help="One or more questions, each in quotes.")],
    choice: Annotated[
        list[str] | None, typer.Option("--choice", "-c", help="An allowed answer. Give two or more.")
    ] = None,
    conversation: Annotated[
        bool, typer.Option("--conversation", help="Let each question refer to those before it.")
    ] = False,
    history: Annotated[
        Path | None, typer.Option(help="Earlier turns, as `vqa ask --json` printed them.", readable=False)
    ] = None,
    start: options.Start = None,
    end: options.End = None,
    exhaustive: options.Exhaustive = False,
    events: options.EventsFile = None,
    region: options.Region = None,
    capture_fps: options.CaptureFps = None,
    as_json: options.AsJson = False,
    adapter: options.AdapterName = None,
    device: options.Device = None,
    model: options.BaseModel = None,
    encoder: options.Encoder = None,
) -> None:
    """Answer questions about a video, citing the spans that each answer is drawn from."""
    first, last = options.times(start, end)
    turns = _read_history(history) if history else []
    opened = options.open_video(
        video, adapter, device, model, encoder, events=events, region=region, capture_fps=capture_fps
    )
    for question in questions:
        answer = opened.ask(question, choice, history=turns, start=first, end=last, exhaustive=exhaustive)
        if as_json:
            typer.echo(json_text(answer_json(answer)))
        else:
            print_answer(answer, with_question=len(questions) > 1)
        if conversation:
            turns.append(answer)


def _read_history(path: Path) -> list[Answer]:
    try:
        turns = [
            json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()
        ]
        return [Answer(str(turn["question"]), str(turn["answer"]), []) for turn in turns]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not UTF-8 JSON lines with a question and an answer each") from error
