"""Collect the stock model's own replies, which keep the adapter from forgetting all but its labels."""

import hashlib
import random
from collections.abc import Sequence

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
)


def add_stock_replies(hybrid: Hybrid, samples: Sequence[Sample], rng: random.Random) -> None:
    """Give every sample a caption, and half of them the answer to an everyday question."""
    asked = {CAPTION_REQUEST: list(samples)}
    for sample in rng.sample(samples, len(samples) // 2):
        asked.setdefault(rng.choice(QUESTIONS), []).append(sample)
    batches = [
        (question, group[first : first + BATCH])
        for question, group in asked.items()
        for first in range(0, len(group), BATCH)
    ]
    store = FeatureStore()
    for question, batch in tracked(batches, "Asking the stock model"):
        for sample, reply in zip(batch, _replies(hybrid, question, batch, store), strict=True):
            sentence, stop, _ = reply.partition(".")
            if stop:
                sample.stock_replies[question] = sentence + stop


def _replies(hybrid: Hybrid, question: str, batch: Sequence[Sample], store: FeatureStore) -> list[str]:
    language = hybrid.language
    request = question if question == CAPTION_REQUEST else f"{question} Answer in one short sentence."
    keys = [
        request + hashlib.sha256(sample.keyframes[0].float().numpy().tobytes()).hexdigest()
        for sample in batch
    ]
    kept = [store.read(hybrid.tower_name, key) for key in keys]
    if None not in kept:
        return [reply.decode() for reply in kept if reply is not None]
    pictures = [language.prompts.picture(sample.keyframes[0]) for sample in batch]
    replies = language.generate(pictures, language.prompts.question(request), MAX_TOKENS, adapted=False)
    for key, reply in zip(keys, replies, strict=True):
        store.write(hybrid.tower_name, key, reply.encode())
    return replies
