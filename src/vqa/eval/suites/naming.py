"""Naming: which of a file's labels does each clip show?"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from vqa.errors import LabelsError
from vqa.eval.suites.sources import shuffled, single_action
from vqa.labels import LabelledVideo, Question, write_labels

MOST_CLIPS = 200
MOST_CHOICES = 26  # The stock VLM answers with a letter.

_QUESTIONS = (
    "What is happening in this clip?",
    "Which of these does the video show?",
    "Which description fits the video best?",
    "What action is shown?",
)


def write_naming(videos: Sequence[LabelledVideo], path: Path, seed: int = 0, most: int = MOST_CLIPS) -> None:
    """Ask each single-action clip, or `most` of them, as a choice among all the labels."""
    random = Random(f"naming {seed}")
    known = sorted({event.label for labels in videos for event in labels.events})
    clips = shuffled(single_action(videos), random)[:most]
    if len(known) < 2 or not clips:
        raise LabelsError("the naming suite needs clips with one label each, and two labels or more in all")
    asked = []
    for labels in clips:
        answer = labels.events[0].label
        rivals = shuffled([label for label in known if label != answer], random)[: MOST_CHOICES - 1]
        question = Question(random.choice(_QUESTIONS), answer, shuffled([answer, *rivals], random), "naming")
        asked.append(LabelledVideo(labels.video, group=labels.group, questions=[question]))
    write_labels(asked, path)
