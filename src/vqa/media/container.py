"""Open a video file with FFmpeg, or say why not."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from vqa.errors import VideoError

# Formats that hold their own pictures. Playlists are left out: they make FFmpeg open other files.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,gif,apng,ogg,mxf,dv,rm,nut,wtv,dhav,ivf,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,mjpeg,vc1,obu,av1,mp3,wav,flac,aac"
)
_RESYNC_BYTES = 60_000
MAX_SIDE = 8192
MAX_PIXELS = MAX_SIDE * 4608
# Decoders enforce this before they allocate a picture. They count their own padding too.
DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS * 21 // 20)}


def check_size(name: str, width: int, height: int) -> None:
    """Refuse a picture beyond 8K."""
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise VideoError(f"{name} is {width}x{height}, which is beyond 8K: scale it down first")


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """Yield the container at an absolute `path`, and its main video stream."""
    try:
        container = av.open(
            str(path), "r", options=DECODER_OPTIONS, container_options={"format_whitelist": _FORMATS}
        )
    except OSError as error:
        raise VideoError(f"cannot read {path.name}: {error.strerror}") from error
    except av.FFmpegError as error:
        raise VideoError(f"{path.name} is not a video, or is too damaged or incomplete to play") from error
    with container:
        try:
            yield container, _main_stream(container, path.name)
        except av.FFmpegError as error:
            raise VideoError(f"cannot read {path.name}: {error.strerror}") from error


def format_of(container: InputContainer) -> str:
    """Return FFmpeg's first name for the format: `mov` for MP4, `matroska` for WebM."""
    return container.format.name.split(",")[0]


def readable_packets(container: InputContainer, *streams: av.stream.Stream) -> Iterator[av.Packet]:
    """Yield the packets of `streams`, or of all, as far as the file's structure is whole."""
    with suppress(av.InvalidDataError, av.EOFError, av.error.PatchWelcomeError):
        # In a long run of garbage the MPEG-TS reader gives up every 64 kB, and asks to be called again.
        for _ in range((container.size or 0) // _RESYNC_BYTES + 1):
            with suppress(av.error.BlockingIOError):
                yield from (packet for packet in container.demux(*streams) if packet.size)
                return


def _main_stream(container: InputContainer, name: str) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise VideoError(f"{name} has {'sound but ' if container.streams.audio else ''}no picture")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise VideoError(f"{name} uses a video codec that cannot be decoded: convert it to H.264")
    stream = max(streams, key=lambda s: (bool(s.disposition & Disposition.default), _area(s)))
    check_size(name, stream.codec_context.width, stream.codec_context.height)
    return stream


def _area(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height
