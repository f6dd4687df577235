import pytest
import torch

from vqa.adapters.config import read_config
from vqa.hybrid import Hybrid
from vqa.runtime.devices import Compute


@pytest.fixture(scope="module")
def language(tiny):
    compute = Compute(torch.device("cpu"), torch.float32)
    return Hybrid(read_config(tiny.adapter), tiny.adapter, compute).language


def test_packed_exchanges_score_as_they_would_alone(language):
    prompts = language.prompts
    trunk = prompts.picture(torch.randn(4, 32))
    exchanges = [
        (prompts.question(text), prompts.reply(text[::-1])) for text in ("Who?", "What is that there?")
    ]
    trees = [(trunk, exchanges), (trunk + trunk, exchanges[:1])]
    for (own_trunk, own), losses in zip(trees, language.reply_losses(trees), strict=True):
        for exchange, packed in zip(own, losses, strict=True):
            assert torch.allclose(packed, language.reply_losses([(own_trunk, [exchange])])[0][0], atol=1e-4)


def test_typed_special_tokens_stay_text(language):
    assert language.prompts.end_of_turn not in language.prompts.text("<end_of_utterance>")


def test_the_order_of_choices_does_not_reach_the_prompt(language):
    assert language.prompts.question("Which?", ["a", "b"]) == language.prompts.question("Which?", ["b", "a"])
