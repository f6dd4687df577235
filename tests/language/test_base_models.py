"""Other base models, as tiny random checkpoints. Each is checked against its own forward pass."""

import numpy as np
import pytest
import torch
import transformers as hf
from peft import LoraConfig, get_peft_model

import vqa
from tests.tiny import SMALL
from vqa.encoders.tower import VisionTower
from vqa.language.base import load_base_model
from vqa.language.grid import Grid
from vqa.language.model import LanguageModel
from vqa.language.prompts import Glimpse, load_prompts
from vqa.results import Answer
from vqa.runtime.devices import Compute
from vqa.runtime.hub import BASE_MODEL, locate
from vqa.training import train

FLOATS = Compute(torch.device("cpu"), torch.float32)
CHATML = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
IMAGE = 49190  # <image> in the default model's tokenizer, which these checkpoints borrow.
TEXT = {**SMALL, "vocab_size": 49280, "num_key_value_heads": 1, "head_dim": 16, "initializer_range": 0.3}
ROPE = {"rope_parameters": {"rope_type": "default", "rope_theta": 10.0, "mrope_section": [2, 3, 3]}}
QWEN = {"image_token_id": IMAGE, "vision_start_token_id": 3, "vision_end_token_id": 4}
TOWER = {"depth": 2, "hidden_size": 32, "num_heads": 2, "patch_size": 16}
WIDE = {**TOWER, "intermediate_size": 32, "out_hidden_size": 32}
CONFIGS = {
    "qwen2": lambda: hf.Qwen2VLConfig(
        text_config=TEXT | ROPE, vision_config=TOWER | {"embed_dim": 32}, **QWEN
    ),
    "qwen2.5": lambda: hf.Qwen2_5_VLConfig(text_config=TEXT | ROPE, vision_config=WIDE, **QWEN),
    "qwen3": lambda: hf.Qwen3VLConfig(
        text_config=TEXT | ROPE, vision_config=WIDE | {"deepstack_visual_indexes": [0, 1]}, **QWEN
    ),
    "llava": lambda: hf.LlavaConfig(
        text_config=hf.LlamaConfig(**TEXT),
        vision_config=hf.CLIPVisionConfig(**SMALL, image_size=64, patch_size=16),
        image_token_index=IMAGE,
    ),
}


@pytest.fixture(scope="module")
def tokenizer():
    return hf.AutoTokenizer.from_pretrained(locate(BASE_MODEL), chat_template=CHATML)


def save(kind, tokenizer, folder):
    torch.manual_seed(0)
    network = hf.AutoModelForImageTextToText.from_config(CONFIGS[kind]()).eval()
    network.save_pretrained(folder)
    if kind == "llava":
        pictures = hf.CLIPImageProcessorPil(size={"shortest_edge": 64}, crop_size=64)
        hf.LlavaProcessor(pictures, tokenizer, 16, "default", num_additional_image_tokens=1).save_pretrained(
            folder
        )
    else:
        pictures = hf.Qwen2VLImageProcessorPil(
            patch_size=16, size={"shortest_edge": 32**2, "longest_edge": 128**2}
        )
        pictures.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network, pictures


@torch.no_grad()
@pytest.mark.parametrize("kind", CONFIGS)
def test_a_vlm_scores_and_writes_as_its_own_forward_pass_does(kind, tokenizer, tmp_path):
    network, pictures = save(kind, tokenizer, tmp_path)
    vlm, prompts = load_base_model(tmp_path, FLOATS), load_prompts(tmp_path)
    decoder = get_peft_model(vlm.get_decoder(), LoraConfig(target_modules=["q_proj"]))
    language = LanguageModel(decoder, vlm.get_output_embeddings(), prompts, Grid.of(vlm))
    frames = list(np.random.default_rng(0).integers(0, 255, (2, 128, 128, 3), np.uint8))
    keyframes = VisionTower(vlm, tmp_path, FLOATS).encode(frames)
    words = prompts.text(" a b")
    prefix = prompts.video([Glimpse(keyframe, language.embed(words), "still") for keyframe in keyframes])
    question, reply = prompts.question("What is it?"), prompts.reply("a cat")

    def as_ids(part):
        return [part] if isinstance(part, int) else words if len(part) == len(words) else [IMAGE] * len(part)

    def own_logits(rest):
        ids = torch.tensor([[token for part in prefix for token in as_ids(part)] + rest])
        types = {} if kind == "llava" else {"mm_token_type_ids": (ids == IMAGE).long()}
        return network(ids, **pictures(images=frames, return_tensors="pt"), **types).logits[0]

    logits = own_logits(question + reply)[-len(reply) - 1 : -1]
    expected = torch.nn.functional.cross_entropy(logits, torch.tensor(reply), reduction="none")
    other = (prompts.question("Who?"), reply)
    packed = language.reply_losses([(prefix, [other, (question, reply)]), (prefix[:3], [other])])
    torch.testing.assert_close(packed[0][1], expected, atol=0.02, rtol=0)
    odds = logits[0, prompts.yes] - logits[0, prompts.no]
    assert language.odds_of_yes([prefix], question) == pytest.approx([odds.item()], abs=0.02)
    written = []
    for _ in range(3):
        written.append(int(own_logits(question + written)[-1].argmax()))
    assert language.generate([prefix], question, 3) == [prompts.decode(written)]


@pytest.mark.parametrize("kind", ["qwen3", "text only"])
def test_the_recipe_and_all_four_tasks_run_on_another_base_model(kind, tiny, tokenizer, tmp_path):
    model, adapter = tmp_path / "model", tmp_path / "adapter"
    if kind == "text only":
        hf.LlamaForCausalLM(hf.LlamaConfig(**TEXT)).save_pretrained(model)
        tokenizer.save_pretrained(model)
    else:
        save(kind, tokenizer, model)
    train([tiny.labels], adapter, model=model, encoder=tiny.encoder, steps=2, phrases=20)
    video = vqa.load(adapter).open(tiny.clip)
    assert video.ask("What colour is it?", choices=["red", "blue"]).text in ("red", "blue")
    assert video.find("a square slides left", min_score=0) and video.caption() and video.summarize().events


def test_the_default_models_prompts_are_those_that_its_adapters_were_trained_on(tokenizer):
    prompts = load_prompts(locate(BASE_MODEL))
    prefix = [part for part in prompts.picture(torch.zeros(1, 1)) if isinstance(part, int)]
    question = prompts.question("Why?", history=[Answer("Who?", "Me", ())])
    assert tokenizer.decode(prefix + question + prompts.reply("So")) == (
        "<|im_start|>User:<fake_token_around_image><global-img><fake_token_around_image>Who?<end_of_utterance>\n"
        "Assistant: Me<end_of_utterance>\nUser: Why?<end_of_utterance>\nAssistant: So<end_of_utterance>"
    )


@pytest.mark.parametrize("config", [hf.T5Config, hf.MambaConfig, hf.ResNetConfig, hf.MllamaConfig])
def test_a_design_that_would_run_wrongly_is_refused(config, tmp_path):
    config().save_pretrained(tmp_path)
    with pytest.raises(vqa.ModelError, match="for those that work"):
        load_base_model(tmp_path, FLOATS)
