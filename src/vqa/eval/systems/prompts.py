"""The wording that `vlm`, `captions` and endpoints share. docs/systems.md says how it was chosen."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from vqa.errors import InputError


@dataclass(frozen=True)
class Prompt:
    """A request. A local model's reply is begun for it with `opening`, and cut once it `is_done`."""

    text: str
    opening: str = ""
    max_tokens: int = 128
    is_done: Callable[[str], bool] = field(default=lambda written: False, repr=False)

    def about(self, subject: str) -> Prompt:
        return replace(self, text=self.text.format(subject), opening=self.opening.format(subject))


@dataclass(frozen=True)
class Wording:
    """The prompts that were tuned, on spliced training clips."""

    present: Prompt
    when: Prompt
    timeline: Prompt


def _left_the_times(written: str) -> bool:
    words = re.findall("[a-z]+", written.lower())
    return not {"to", "and", "from", "until", "again", "then", "s", "seconds"}.issuperset(words)


FOR_FRAMES = Wording(
    present=Prompt('Does this happen at any point in the video: "{}"? Answer Yes or No.'),
    when=Prompt(
        'When does this happen in the video: "{}"? Give the start and end of each time, as MM:SS to MM:SS.',
        opening="From 0",
        max_tokens=48,
        is_done=_left_the_times,
    ),
    timeline=Prompt(
        "Split the video into its separate actions. "
        "Write one line for each, as MM:SS - MM:SS: the action in a few words.",
        opening="1. 00:00 - 0",
    ),
)
FOR_CAPTIONS = Wording(
    present=Prompt("Is there a frame in which {}? Answer Yes or No."),
    when=replace(
        FOR_FRAMES.when,
        text='Which frames show this: "{}"? Give the time of the first and of the last, as MM:SS to MM:SS.',
        opening="We first see that {} in the frame from 0",
    ),
    timeline=Prompt(
        "List the events in the video in order, one per line, as MM:SS - MM:SS: what happens.",
        opening="00:00 - 0",
    ),
)
CAPTION = Prompt("Describe what happens in the video in one short sentence.", max_tokens=40)
FRAME_CAPTION = Prompt("Say what is happening in this image in one short sentence.", max_tokens=24)
OPEN_QUESTION = Prompt("{}\nAnswer with a single word or a short phrase.", max_tokens=16)
CHOICE = Prompt("Question: {}\nAnswer with the letter.", opening="Answer:")

# Recorded with results, so that a run never resumes under other wording.
DIGEST = hashlib.sha256(
    repr([FOR_FRAMES, FOR_CAPTIONS, CAPTION, FRAME_CAPTION, OPEN_QUESTION, CHOICE]).encode()
).hexdigest()[:12]


def letters(choices: Sequence[str]) -> list[str]:
    if len(choices) > len(ascii_uppercase):
        raise InputError(
            f"a prompted baseline takes at most {len(ascii_uppercase)} choices, not {len(choices)}"
        )
    return list(ascii_uppercase[: len(choices)])


def multiple_choice(question: str, choices: Sequence[str]) -> Prompt:
    lines = [f"{letter}. {choice}" for letter, choice in zip(letters(choices), choices, strict=True)]
    return CHOICE.about("\n".join([question, "Choices:", *lines]))


def captioned_frames(times: Sequence[float], captions: Sequence[str], duration: float) -> str:
    lines = [f"{stamp(time)}: {' '.join(text.split())}" for time, text in zip(times, captions, strict=True)]
    return "\n".join([f"These lines describe frames from a video that lasts {stamp(duration)}.", "", *lines])


def stamp(time: float, decimals: int = 0) -> str:
    """Write MM:SS, rounded down as SmolVLM2's processor does."""
    minutes, ticks = divmod(int(time * 10**decimals), 60 * 10**decimals)
    return f"{minutes:02d}:{ticks / 10**decimals:0{3 + decimals if decimals else 2}.{decimals}f}"
