"""Measure what close-ups of ordinary footage have in common, which taught events are compared net of.

Run it as `python -m vqa.training.background LABELS:N...`, which takes every Nth video of each file.
The shipped file is from `actions/train.jsonl:6 msvd/train.jsonl:3 msrvtt/train.jsonl:3`.
"""

import sys

import numpy as np
import safetensors.numpy

from vqa.api import load
from vqa.events.looks import BACKGROUND
from vqa.events.senses import Senses, encoder_name
from vqa.labels import read_labels
from vqa.media import open_footage
from vqa.media.view import View
from vqa.results import Span
from vqa.runtime.files import write_atomically

SECONDS = 2.0
DIRECTIONS = 64
FLOOR = 0.33  # Share of the largest variance, below which a direction is left nearly as it is.


def main(sources: list[str]) -> None:
    hybrid = load().hybrid
    vectors = []
    for path, _, stride in (source.rpartition(":") for source in sources):
        for labelled in read_labels(path)[:: int(stride)]:
            view = View(open_footage(labelled.video))
            vectors += Senses(hybrid, view).closeups.vectors([Span(0, min(SECONDS, view.info.duration))])
    mean = np.mean(vectors, axis=0)
    _, spreads, directions = np.linalg.svd(vectors - mean, full_matrices=False)
    shrink = 1 - 1 / np.sqrt(1 + (spreads / spreads[0]) ** 2 / FLOOR)
    arrays = {
        "mean": mean,
        "directions": directions[:DIRECTIONS].astype(np.float16),
        "shrink": shrink[:DIRECTIONS],
    }
    write_atomically(BACKGROUND, safetensors.numpy.save(arrays, {"encoder": encoder_name(hybrid)}))


if __name__ == "__main__":
    main(sys.argv[1:])
