"""The tokens that a base model expects around turns and pictures, read from its template and processor."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import TemplateError
from transformers import AutoProcessor

from vqa.encoders.sampling import Sampling
from vqa.encoders.tower import SMOL_KINDS, has_tower
from vqa.errors import ModelError, first_line
from vqa.runtime.hub import read_json

_SLOT = "\0"


@dataclass(frozen=True)
class Markup:
    opening: list[int]
    to_assistant: list[int]
    to_user: list[int]
    end_of_turn: int
    # A space that ends a role's name is tokenized with the word after it. These hold that space, if any.
    before_question: str
    before_reply: str
    before_picture: list[int]
    after_picture: list[int]


def read_markup(tokenizer: Any, config: Any, folder: Path) -> Markup:
    def ids(text: str) -> list[int]:
        return list(tokenizer.encode(text.rstrip(" "), add_special_tokens=False))

    opening, before_reply, before_question, _ = _render(tokenizer, folder, ["user", "assistant", "user"])
    to_assistant = _render(tokenizer, folder, ["user"])[1]
    start = [token for token in tokenizer.encode("")[:1] if token == tokenizer.bos_token_id]
    to_user = ids(before_question)
    closes = to_user[0] in tokenizer.added_tokens_decoder or tokenizer.eos_token_id is None
    return Markup(
        ids(opening) if ids(opening)[:1] == start else start + ids(opening),
        ids(to_assistant),
        to_user,
        to_user[0] if closes else tokenizer.eos_token_id,
        " " * before_question.endswith(" "),
        " " * before_reply.endswith(" "),
        *_around_picture(tokenizer, config, folder),
    )


def _render(tokenizer: Any, folder: Path, roles: list[str]) -> list[str]:
    """Return what the chat template puts before, between and after the turns of these roles."""
    template = tokenizer.chat_template
    if not template and (folder / "chat_template.json").exists():  # Where a VLM's processor keeps it.
        template = read_json(folder, "chat_template.json").get("chat_template")
    # Some templates take a turn as a string, and some as a list of parts.
    for content in (_SLOT, [{"type": "text", "text": _SLOT}]) if template else ():
        turns = [{"role": role, "content": content} for role in roles]
        with suppress(TemplateError, TypeError):
            chat = tokenizer.apply_chat_template(
                turns,
                chat_template=template,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
            if chat.count(_SLOT) == len(roles):
                return list(chat.split(_SLOT))
    raise ModelError(f"{folder} has no usable chat template; name an instruction-tuned model")


def _around_picture(tokenizer: Any, config: Any, folder: Path) -> tuple[list[int], list[int]]:
    if not has_tower(config):
        return [], []
    if config.model_type in SMOL_KINDS:
        edge, whole = tokenizer.convert_tokens_to_ids(["<fake_token_around_image>", "<global-img>"])
        return [edge, whole], [edge]
    if hasattr(config, "vision_start_token_id"):  # Qwen-VL, whose whole processor needs torchvision.
        return [config.vision_start_token_id], [config.vision_end_token_id]
    size = Sampling().keyframe_size
    try:
        processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        slot = getattr(processor, "boi_token", None) or processor.image_token
        inputs = processor(
            text=[slot], images=[np.zeros((size, size, 3), np.uint8)], add_special_tokens=False
        )
    except (OSError, ValueError, ImportError, AttributeError) as error:
        raise ModelError(f"cannot load the processor in {folder}: {first_line(error)}") from error
    ids = [int(token) for token in inputs["input_ids"][0]]
    places = [place for place, token in enumerate(ids) if token == config.image_token_id]
    # Token types mark the places that attend both ways.
    if not places or places[-1] - places[0] >= len(places) or np.any(inputs.get("token_type_ids", 0)):
        raise ModelError(
            f"{folder} holds a {config.model_type} model, which does not read a picture as one run of "
            "ordinary tokens; see docs/encoders.md for those that work"
        )
    return ids[: places[0]], ids[places[-1] + 1 :]
