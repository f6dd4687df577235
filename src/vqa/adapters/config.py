"""An adapter's settings: the models and sampling that it fits, and what its numbers mean."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from vqa.encoders.sampling import Sampling
from vqa.errors import ModelError

CONFIG_FILE = "adapter.json"
SHIPPED = Path(__file__).parent / "shipped"


class Settings(BaseModel, frozen=True, extra="forbid"):
    pass


class Source(Settings, frozen=True):
    """A pretrained model."""

    name: str
    revision: str
    kind: str
    width: int
    digest: str = ""  # Of its weights, wherever they lie. Format 1 has none.

    def is_same(self, other: Source) -> bool:
        digests = {self.digest, other.digest} - {""}
        return (self.kind, self.width) == (other.kind, other.width) and len(digests) < 2


class Calibration(Settings, frozen=True):
    """The weight of each clue in a window's log odds of showing a query."""

    appearance: float = 1.0
    action: float = 0.0
    rival: float = 0.0
    movement: float = 0.0
    bias: float = 0.0


class AdapterConfig(Settings, frozen=True):
    format_version: Literal[1, 2, 3] = 3
    weights: str = Field(default="", pattern=r"^(weights-[0-9a-f]+\.safetensors)?$")
    base_model: Source
    encoder: Source | None  # None for an adapter that reads keyframes alone.
    sampling: Sampling
    lora_rank: int = 16
    # These three default to what format 1 had.
    detail_rank: int = 32  # Of the projector's path for what its actions miss.
    reads_pace: bool = False
    remembered: int = 0  # Training windows kept, so that further training does not forget them.
    actions: tuple[str, ...] = ()  # The labels that the projector learned.
    gestures: dict[str, tuple[int, ...]] = Field(default_factory=dict)  # Groups of the encoder's own classes.
    defers: bool = False  # Whether the stock model captions what the motion stream has no word for.
    calibration: Calibration = Calibration()
    threshold: float = 0.5


def find_adapter(adapter: str | Path | None) -> Path:
    """Return the folder of an adapter, given its path or the name of a shipped one."""
    shipped = sorted(folder.name for folder in SHIPPED.iterdir())
    if adapter is None or (isinstance(adapter, str) and adapter in shipped):
        return SHIPPED / (adapter or "hybrid")
    if not (Path(adapter) / CONFIG_FILE).is_file():
        raise ModelError(
            f"{adapter} is not an adapter: give a folder from `vqa train`, or one of {', '.join(shipped)}"
        )
    return Path(adapter).resolve()


def read_config(folder: Path) -> AdapterConfig:
    path = folder / CONFIG_FILE
    try:
        return AdapterConfig.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        problems = {".".join(map(str, problem["loc"])): problem["msg"] for problem in error.errors()}
        if "format_version" in problems:
            raise ModelError(f"{path} was written by a newer motion-vqa; upgrade to use it") from error
        field, message = next(iter(problems.items()))
        raise ModelError(f"{path} is not an adapter's config: {field} {message}") from error
