"""The VLM that the product is built on, which is the one that the peers run."""

from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from benchmarks.settings import Settings
from vqa.adapters.config import find_adapter, read_config
from vqa.adapters.sources import locate_source


def base_folder(settings: Settings) -> Path:
    return locate_source(read_config(find_adapter(settings.adapter)).base_model)


def tokens_in(answer: str | None, settings: Settings) -> int:
    """Count the tokens that writing `answer` takes, with the one that ends the turn."""
    return len(_tokenizer(settings).encode(f" {answer}", add_special_tokens=False)) + 1


@cache
def _tokenizer(settings: Settings) -> Tokenizer:
    return Tokenizer.from_file(str(base_folder(settings) / "tokenizer.json"))
