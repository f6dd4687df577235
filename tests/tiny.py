"""Tiny random checkpoints in the published layouts, for tests of plumbing rather than of quality."""

import json
import shutil
from types import SimpleNamespace

import torch
from transformers import (
    AutoConfig,
    AutoModelForImageTextToText,
    ResNetConfig,
    ResNetModel,
    VideoMAEConfig,
    VideoMAEModel,
)

from tests.clips import FPS, passes
from vqa.media.write import write_video
from vqa.runtime.hub import BASE_MODEL, locate
from vqa.training import train

SMALL = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def tiny_vlm(folder):
    real = locate(BASE_MODEL)
    config = AutoConfig.from_pretrained(real)
    config.text_config.update({**SMALL, "num_key_value_heads": 1, "head_dim": 16})
    config.vision_config.update({**SMALL, "num_hidden_layers": 1, "patch_size": 64})
    AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json", "preprocessor_config.json", "chat_template.json"):
        shutil.copyfile(real / name, folder / name)
    return folder


def tiny_videomae(folder, width=32):
    config = VideoMAEConfig(**{**SMALL, "hidden_size": width}, num_frames=8, image_size=128)
    return save_encoder(VideoMAEModel(config), folder)


def tiny_resnet(folder):
    config = ResNetConfig(embedding_size=8, hidden_sizes=[32, 64, 128, 256], depths=[1, 2, 1, 1])
    return save_encoder(ResNetModel(config), folder)


def save_encoder(model, folder):
    model.save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"image_mean": [0.5] * 3, "image_std": [0.25] * 3})
    )
    return folder


def build(folder):
    torch.manual_seed(0)
    rows = []
    for number in range(8):
        way = ("left", "down")[number % 2]
        write_video(folder / f"{number}.mp4", passes(2, [(0, 2, way)], side=16 + 4 * number)[0], FPS)
        events = [{"label": f"a square slides {way}", "start": 0, "end": 2}]
        rows.append(json.dumps({"video": f"{number}.mp4", "events": events}))
    labels = folder / "labels.jsonl"
    labels.write_text("\n".join(rows))
    model, encoder, adapter = tiny_vlm(folder / "vlm"), tiny_videomae(folder / "videomae"), folder / "adapter"
    report = train([labels], adapter, model=model, encoder=encoder, steps=20, phrases=60)
    return SimpleNamespace(
        model=model, encoder=encoder, adapter=adapter, labels=labels, report=report, clip=folder / "0.mp4"
    )
