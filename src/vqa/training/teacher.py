"""Collect the stock model's own replies, which keep the adapter from forgetting all but its labels."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from vqa.features.store import FeatureStore
from vqa.hybrid import Hybrid
from vqa.language.prompts import CAPTION_REQUEST
from vqa.runtime.progress import tracked
from vqa.training.samples import Sample

BATCH = 24
MAX_TOKENS = 22
QUESTIONS = (
    "Where does this take place?",
    "What colour is the main subject?",
    "How many people are there?",
    "What is the person wearing?",
    "What is in the background?",
    "What objects can you see?",
    "Who is in the video?",
    "What is the person holding?",
    "What colour is the floor?",
    "Is it indoors or outdoors?",
    "Why might they be doing this?",
    "What is on the left?",
    "What is the weather or lighting like?",
    "What kind of place is this?",
    "What animal or vehicle can you see?",
    "What is the main subject next to?",
    "Describe the scene.",
)


def add_stock_replies(hybrid: Hybrid, samples: Sequence[Sample]) -> None:
    """Give every sample a caption, and the answer to an everyday question."""
    if not hybrid.sees:
        return
    store, waiting = FeatureStore(), defaultdict(list)
    for sample in samples:
        picture = hashlib.sha256(sample.keyframes[0].float().numpy().tobytes()).hexdigest()
        for question in (CAPTION_REQUEST, Random(picture).choice(QUESTIONS)):
            key = _request(question) + picture
            if (kept := store.read(hybrid.tower_name, key)) is None:
                waiting[question].append((sample, key))
            else:
                _note(sample, question, kept.decode())
    batches = [
        (question, group[first : first + BATCH])
        for question, group in waiting.items()
        for first in range(0, len(group), BATCH)
    ]
    language = hybrid.language
    for question, batch in tracked(batches, "Asking the stock model"):
        pictures = [language.prompts.picture(sample.keyframes[0]) for sample, _ in batch]
        request = language.prompts.question(_request(question))
        replies = language.generate(pictures, request, MAX_TOKENS, adapted=False)
        for (sample, key), reply in zip(batch, replies, strict=True):
            store.write(hybrid.tower_name, key, reply.encode())
            _note(sample, question, reply)


def _request(question: str) -> str:
    return question if question == CAPTION_REQUEST else f"{question} Answer in one short sentence."


def _note(sample: Sample, question: str, reply: str) -> None:
    """Keep the reply's first sentence, if it has a whole one."""
    sentence, stop, _ = reply.partition(".")
    if stop:
        sample.stock_replies[question] = sentence + stop
