"""Give a web page a video that plays everywhere, with the player's clock equal to ours."""

from pathlib import Path

from vqa.export.clips import save_clip
from vqa.media import Footage
from vqa.media.container import format_of, open_video
from vqa.media.file import FileFootage
from vqa.media.footage import shrunk
from vqa.media.picture import HDR_TRANSFERS, Orientation
from vqa.results import Span

# By extension, which sets the media type: the format, and the codecs that every browser has for it.
_PLAYABLE = {
    ".mp4": ("mov", {"h264"}, {"aac", "mp3"}),
    ".m4v": ("mov", {"h264"}, {"aac", "mp3"}),
    ".webm": ("matroska", {"vp8", "vp9"}, {"opus", "vorbis"}),
}
# Browsers disagree about a clock that does not start at 0. Up to here nobody can tell.
_START_SLACK = 0.01
# Sound often runs a little past the last picture.
_END_SLACK = 0.5
# A copy is for looking at in a page, and this keeps it quick to make.
_COPY_LONG_SIDE = 1280


def plays_in_browser(footage: Footage) -> bool:
    """Say whether every browser plays the file as it is, with the same times and picture as ours."""
    if not isinstance(footage, FileFootage) or footage.path.suffix.lower() not in _PLAYABLE:
        return False
    footage.check_unchanged()
    kind, video_codecs, sound_codecs = _PLAYABLE[footage.path.suffix.lower()]
    with open_video(footage.path) as (container, stream):
        codec = stream.codec_context
        decodable = (
            format_of(container) == kind
            and len(container.streams.video) == 1
            and codec.codec.canonical_name in video_codecs
            and codec.pix_fmt in ("yuv420p", "yuvj420p")
            and codec.color_trc not in HDR_TRANSFERS
            and all(
                sound.codec_context is not None and sound.codec_context.codec.canonical_name in sound_codecs
                for sound in container.streams.audio
            )
        )
        same_clock = (
            abs(container.start_time or 0) / 1e6 <= _START_SLACK
            and container.duration is not None
            and abs(container.duration / 1e6 - footage.info.duration) <= _END_SLACK
            and not footage.index.packets["hidden"].any()
        )
    upright = not footage.orientation.mirrors if kind == "mov" else footage.orientation == Orientation()
    return decodable and same_clock and upright and not footage.damaged


def save_playable_copy(footage: Footage, path: Path | str) -> Path:
    """Write the whole video as an H.264 MP4 on our clock, at most 1280 pixels on its long side."""
    info = footage.info
    return save_clip(footage, Span(0, info.duration), path, shrunk(info, _COPY_LONG_SIDE, multiple=2))
