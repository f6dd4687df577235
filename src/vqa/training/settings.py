"""A recipe: everything that decides what training makes. A TOML file can hold one."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from vqa.errors import InputError
from vqa.runtime.hub import BASE_MODEL, MOTION_ENCODER

SCRATCH = "scratch"


class Recipe(BaseModel, frozen=True, extra="forbid"):
    labels: tuple[Path, ...] = ()
    start: str | None = None  # An adapter, or SCRATCH. None is the shipped one, where it fits.
    model: str | None = None  # None is the starting adapter's, or the default.
    encoder: str | None = None
    motion: bool = True
    steps: int | None = Field(default=None, ge=1)  # None goes by the number of samples.
    lessons: int = Field(default=4, ge=1)  # In a step.
    learning_rate: float | None = Field(default=None, gt=0)
    copies: int = Field(default=4, ge=0)  # Altered ones, of each event.
    everyday_copies: int = Field(default=8, ge=0)  # Of an action that can happen anywhere, such as walking.
    phrases: int | None = Field(default=None, ge=1)
    detail_rank: int = Field(default=0, ge=0)
    defers: bool | None = None  # None: unless there are captions to learn. See `AdapterConfig`.
    held_out: float = Field(default=0.15, ge=0, le=0.5)
    seed: int = 0

    @property
    def default_models(self) -> tuple[str, str]:
        return self.model or BASE_MODEL, self.encoder or MOTION_ENCODER


def make_recipe(file: Path | None, data: Path | None, given: dict[str, Any]) -> Recipe:
    """`given` settings overrule the file's, whose labels lie under `data`, or else beside it."""
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file else {}
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{file} is not TOML: {error}") from error
    given = {name: value for name, value in given.items() if value is not None}
    try:
        recipe = Recipe.model_validate(written | given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0]
        raise InputError(f"{'' if name in given else f'{file}: '}{name}: {problem['msg']}") from error
    if file and "labels" not in given:
        folder = data or file.parent
        recipe = recipe.model_copy(update={"labels": tuple(folder / path for path in recipe.labels)})
    if not recipe.labels:
        raise InputError("name a labels file, or a recipe that lists some")
    return recipe
