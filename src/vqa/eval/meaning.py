"""Judge whether two sentences say the same thing."""

import hashlib
import io
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vqa.eval.words import contradicts, is_vague, tokens
from vqa.runtime.files import write_atomically
from vqa.runtime.hub import locate

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

# Of the written pairs in tests/eval/sentence_pairs.json, accepts 27 of 30 paraphrases and 3 of 30 others.
THRESHOLD = 0.45
# Labels this near to the best one are taken for rewordings of it. Set by judgement, not tuned.
RIVAL_MARGIN = 0.05

# Nearly every label shares these words, which would make unrelated actions look alike.
_FILLER = re.compile(r"\b(the video shows|a|an|the|is|are|person|man|woman|boy|girl|someone|somebody)\b")


@cache
def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    return SentenceTransformer(str(locate(MODEL, REVISION)), device="cpu")


def _gist(text: str) -> str:
    words = " ".join(tokens(text))
    return " ".join(_FILLER.sub(" ", words).split()) or words


def _key(gist: str) -> str:
    return hashlib.sha256(f"{REVISION} {gist}".encode()).hexdigest()[:24]


class Meaning:
    """Loads its model only for a sentence that it has not seen, here or in the file `saved`."""

    def __init__(self, saved: Path | None = None) -> None:
        self._saved = saved
        self._vectors: dict[str, np.ndarray] = {}
        if saved is not None:
            # Only a shortcut: if it is missing or damaged, the vectors are computed again.
            with (
                suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
                np.load(saved) as file,
            ):
                self._vectors = dict(zip(file["keys"].tolist(), file["vectors"], strict=True))

    def save(self) -> None:
        if self._saved is not None and self._vectors:
            content = io.BytesIO()
            np.savez(content, keys=list(self._vectors), vectors=np.stack(list(self._vectors.values())))
            write_atomically(self._saved, content.getvalue())

    def similarity(self, texts: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """Return cosines, (texts, others)."""
        gists = [_gist(text) for text in (*texts, *others)]
        if not texts or not others or len(set(gists)) == 1:
            return np.ones((len(texts), len(others)))
        if unseen := sorted({gist for gist in gists if _key(gist) not in self._vectors}):
            vectors = _encoder().encode(unseen, normalize_embeddings=True, show_progress_bar=False)
            self._vectors.update(zip(map(_key, unseen), vectors, strict=True))
        rows = np.stack([self._vectors[_key(gist)] for gist in gists]).astype(float)
        return np.clip(rows[: len(texts)] @ rows[len(texts) :].T, -1, 1)

    def agreement(self, texts: Sequence[str], labels: Sequence[str]) -> np.ndarray:
        """Return the similarity where a text means a label and 0 elsewhere, (texts, labels).

        A text means only the nearest of the labels that it does not contradict.
        """
        similarity = self.similarity(texts, labels)
        for row, column in np.argwhere(similarity >= THRESHOLD).tolist():
            text, label = texts[row], labels[column]
            if contradicts(text, label) or (is_vague(_gist(text)) and not is_vague(_gist(label))):
                similarity[row, column] = 0
        best = similarity.max(axis=1, keepdims=True, initial=0)
        return np.where(similarity >= np.maximum(THRESHOLD, best - RIVAL_MARGIN), similarity, 0)
