"""Load the base model: a vision-language model, or a language model that reads text alone."""

from pathlib import Path
from typing import Any

from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
)

from vqa.encoders.tower import has_tower
from vqa.errors import ModelError, first_line
from vqa.runtime.devices import Compute
from vqa.runtime.weights import load_weights

_PLAIN_LAYERS = {"full_attention", "sliding_attention"}


def read_base_config(folder: Path) -> Any:
    """Return a base model's config, refusing a design that would run here and be wrong."""
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"cannot load the model in {folder}: {first_line(error)}") from error
    text = config.get_text_config()
    known = MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING if has_tower(config) else MODEL_FOR_CAUSAL_LM_MAPPING
    # Training packs several exchanges into a row and parts them by a mask, which only attention obeys.
    attends = set(getattr(text, "layer_types", None) or ()) <= _PLAIN_LAYERS and hasattr(
        text, "num_attention_heads"
    )
    if type(config) not in known or config.is_encoder_decoder:
        problem = "which is not a decoder that writes text"
    elif not attends or getattr(text, "cross_attention_layers", None):
        problem = "which has layers other than self-attention"
    else:
        return config
    raise ModelError(
        f"{folder} holds a {config.model_type} model, {problem}; see docs/encoders.md for those that work"
    )


def load_base_model(folder: Path, compute: Compute) -> Any:
    sees = has_tower(read_base_config(folder))
    model_class = AutoModelForImageTextToText if sees else AutoModelForCausalLM
    return load_weights(model_class, folder, compute, trust_remote_code=False)
