"""A keyframe's gist: the words that the language model expects about it, before any query is known."""

import re
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid

# A question, and the start of its reply. Together they rank better than any one of them.
PROBES = (
    ("What is the main thing? One word.", ""),
    ("What action is this? One word.", ""),
    ("Describe it.", " The image shows a"),
    ("What happens?", " A person is"),
)


def gists(hybrid: Hybrid, features: VideoFeatures, times: Sequence[float]) -> np.ndarray:
    """Return (times, width + 1): the mean state before the replies' next word, and its log normaliser.

    So the log chance of any word is one dot product away.
    """

    def compute(keyframes: list[torch.Tensor]) -> list[torch.Tensor]:
        language = hybrid.language
        prompts = language.prompts
        probes = [prompts.question(question) + prompts.text(reply) for question, reply in PROBES]
        states = language.states_after([prompts.picture(keyframe) for keyframe in keyframes], probes)
        both = torch.cat([states, language.log_normalizers(states)[..., None]], dim=-1)
        return list(both.mean(dim=1).to("cpu", torch.float16))

    return np.stack(features.from_keyframes(f"gist {PROBES}", times, compute, "Skimming keyframes"))


def words_asked(hybrid: Hybrid, query: str) -> np.ndarray:
    """Return (width + 1,), whose product with a gist is the mean log chance of the query's words."""
    words = re.findall(r"\w+", query.lower())
    telling = [word for word in words if word not in ENGLISH_STOP_WORDS] or words or [query]
    language = hybrid.language
    tokens = [language.prompts.text(f" {form}")[0] for word in telling for form in (word, word.title())]
    return np.append(language.output_vectors(tokens).mean(dim=0).numpy(), np.float32(-1))
