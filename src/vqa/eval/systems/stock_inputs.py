"""The text and pixels that SmolVLM2's own video processor makes, which cannot be used without torchvision."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from num2words import num2words
from PIL import Image

from vqa.eval.systems.prompts import stamp
from vqa.eval.systems.sampling import fit_within


def image_text(tokens: int) -> str:
    return f"<fake_token_around_image><global-img>{'<image>' * tokens}<fake_token_around_image>"


def video_text(times: Sequence[float], duration: float, tokens: int) -> str:
    """Return what stands in a prompt for frames at `times`, of `tokens` tokens each."""
    intro = (
        f"You are provided the following series of {num2words(len(times))} frames "
        f"from a {timedelta(seconds=int(duration))} [H:MM:SS] video.\n"
    )
    return intro + "".join(f"\nFrame from {stamp(time)}:{image_text(tokens)}" for time in times)


def square_pixels(pixels: np.ndarray, side: int, longest: int) -> np.ndarray:
    """Turn uint8 (height, width, 3) into float32 (3, side, side) from -1 to 1, by way of `longest`."""
    image = Image.fromarray(pixels)
    for size in (fit_within(*image.size, longest), (side, side)):
        image = image.resize(size, Image.Resampling.LANCZOS)
    return np.asarray(image, dtype=np.float32).transpose(2, 0, 1) / 127.5 - 1
