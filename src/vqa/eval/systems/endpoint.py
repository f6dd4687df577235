"""A model behind an OpenAI-compatible URL. The only system that sends frames anywhere."""

import base64
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import httpx
from pydantic import Field, HttpUrl

from vqa.errors import InputError, VqaWarning
from vqa.eval.systems import prompts
from vqa.eval.systems.client import ChatClient, is_local, public_url
from vqa.eval.systems.parse import parse_choice
from vqa.eval.systems.prompted import PromptedViewer
from vqa.eval.systems.sampling import Sampled, fit_within
from vqa.export.stills import jpeg
from vqa.media import Footage, open_footage

# Not OPENAI_API_KEY, which would then go to any server that a user tries.
_KEY_VARIABLE = "VQA_API_KEY"


@dataclass
class RemoteWitness:
    client: ChatClient
    frames: list[dict[str, Any]]

    def reply(self, prompt: prompts.Prompt) -> str:
        return self.client.complete([*self.frames, _text(prompt.text)])

    def choose(self, prompt: prompts.Prompt, marks: Sequence[str], choices: Sequence[str]) -> int:
        return parse_choice(self.reply(prompt), choices)


class Endpoint(Sampled):
    url: HttpUrl = Field(repr=False)
    model: str
    frames: int = Field(default=32, ge=1)
    size: int = Field(default=512, ge=16, le=4096)
    key_env: str = Field(default=_KEY_VARIABLE, pattern=r"^[A-Z_][A-Z0-9_]*$")
    timeout: float = Field(default=120.0, gt=0)
    retries: int = Field(default=5, ge=0, le=100)

    def describe(self) -> dict[str, Any]:
        # Patience and the key do not change an answer, so a run may resume with others.
        settings = self.model_dump(mode="json", include={"model", "fps", "frames", "size"})
        return {"url": public_url(httpx.URL(str(self.url))), **settings, "prompts": prompts.DIGEST}

    def open(self, video: Path) -> PromptedViewer:
        footage = open_footage(video)
        return PromptedViewer(
            footage.info, self, prompts.FOR_FRAMES, partial(self._show, self._client, footage)
        )

    @cached_property
    def _client(self) -> ChatClient:
        url = httpx.URL(str(self.url))
        url = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
        key = os.environ.get(self.key_env, "").strip()
        if not key and self.key_env != _KEY_VARIABLE:
            raise InputError(f"system {self.name}: the environment variable that key_env names is not set")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"system {self.name}: {self.key_env} holds characters that no key has")
        if key and url.scheme == "http" and not is_local(url):
            warnings.warn(f"the key goes to {url.host} unencrypted; prefer https", VqaWarning, stacklevel=1)
        return ChatClient(url, self.model, key, self.timeout, self.retries)

    def _show(self, client: ChatClient, footage: Footage, times: list[float]) -> RemoteWitness:
        info = footage.info
        size = fit_within(info.width, info.height, min(self.size, max(info.width, info.height)))
        content = [
            _text(f"These are frames from a video that lasts {prompts.stamp(info.duration, 1)} (MM:SS).")
        ]
        for frame in footage.frames_at(times, size=size):
            url = "data:image/jpeg;base64," + base64.b64encode(jpeg(frame, quality=90)).decode()
            content += [
                _text(f"Frame from {prompts.stamp(frame.time, 1)}:"),
                {"type": "image_url", "image_url": {"url": url}},
            ]
        return RemoteWitness(client, content)


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
