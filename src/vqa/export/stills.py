"""One frame as a picture."""

import io
from pathlib import Path

from PIL import Image

from vqa.errors import InputError
from vqa.export.targets import check_not_source
from vqa.media import Footage, Frame
from vqa.runtime.files import replacing

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def jpeg(frame: Frame, quality: int) -> bytes:
    picture = io.BytesIO()
    Image.fromarray(frame.pixels).save(picture, "JPEG", quality=quality)
    return picture.getvalue()


def save_frame(footage: Footage, time: float, path: Path) -> None:
    """Write the frame on screen at `time`, in the format for the path's extension."""
    check_not_source(path, footage.path)
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot write a picture to {path}: end its name in one of {', '.join(_SUFFIXES)}")
    pixels = footage.frame_at(time).pixels
    with replacing(path) as scratch:
        Image.fromarray(pixels).save(scratch, quality=95)
