"""The stock VLM in transformers, made to write exactly as many tokens as the product did."""

from pathlib import Path
from typing import Any

import torch

from vqa.eval.systems.decoder import Decoder, LocalWitness
from vqa.eval.systems.prompts import Prompt
from vqa.eval.systems.sampling import Sampled
from vqa.eval.systems.stock import StockVlm
from vqa.media import Footage
from vqa.results import Span
from vqa.runtime.devices import pick

MAKERS_SAMPLING = Sampled(name="vlm")


class ExactDecoder(Decoder):
    """While `exact`, it writes on past the end of its turn, up to the prompt's limit."""

    exact = True

    def write(self, embeddings: torch.Tensor, cache: Any, prompt: Prompt) -> list[str]:
        if not self.exact:
            return super().write(embeddings, cache, prompt)
        written: list[int] = []
        for _ in range(prompt.max_tokens):
            written.append(int(self.advance(embeddings, cache).argmax()))
            embeddings = self.embed(written[-1:])[None]
        return [self.tokenizer.decode(written, skip_special_tokens=True)]


def load_exact(folder: Path) -> StockVlm:
    stock = StockVlm(folder, pick().in_floats())
    stock.decoder = ExactDecoder(stock.decoder.network, stock.decoder.tokenizer)
    return stock


def watch(stock: StockVlm, footage: Footage) -> LocalWitness:
    return stock.watch(footage, MAKERS_SAMPLING.times(footage.info, Span(0, footage.info.duration)))
