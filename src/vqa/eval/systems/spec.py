"""Turn `NAME:setting=value:...` into a system."""

import importlib
import re
import sys
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vqa.errors import InputError
from vqa.eval.system import System
from vqa.eval.systems.blind import Blind
from vqa.eval.systems.captions import Captions
from vqa.eval.systems.changes import Changes
from vqa.eval.systems.configured import Configured
from vqa.eval.systems.endpoint import Endpoint
from vqa.eval.systems.hybrid import Hybrid, NoMotion
from vqa.eval.systems.spot import Spot
from vqa.eval.systems.vlm import Vlm

_BUILT_IN: dict[str, type[Configured]] = {
    "hybrid": Hybrid,
    "no-motion": NoMotion,
    "vlm": Vlm,
    "captions": Captions,
    "blind": Blind,
    "changes": Changes,
    "endpoint": Endpoint,
    "spot": Spot,
}
SYSTEM_NAMES = tuple(_BUILT_IN)

# Only a colon before `word=` separates, so those in C:\, http://host:8000 and llava:7b need no escape.
_SEPARATOR = re.compile(r":(?=[A-Za-z_]\w*=)")


def make_system(spec: str) -> System:
    """Return the system that `spec` names. No weights load until it is used.

    `spec` is a built-in name, an endpoint's URL or `module:factory`, then any `:setting=value` pairs.
    """
    head, *pairs = (part.replace("%2C", ",") for part in _SEPARATOR.split(spec.strip()))
    settings: dict[str, str] = {}
    if head.startswith(("http://", "https://")):
        head, settings["url"] = "endpoint", head
    for key, _, value in (pair.partition("=") for pair in pairs):
        if key in settings:
            raise InputError(f"system {head}: {key} is set twice")
        settings[key] = value
    if head in _BUILT_IN:
        # An endpoint's URL may hold a secret, so it stays out of the name.
        name = f"endpoint:model={settings.get('model')}" if head == "endpoint" else spec.strip()
        return _built_in(head, {"name": name, **settings})
    module, _, factory = head.partition(":")
    if module in _BUILT_IN:
        raise InputError(f"system {module}: write each setting as :setting=value")
    if factory.isidentifier() and all(part.isidentifier() for part in module.split(".")):
        return _from_factory(module, factory, settings)
    raise InputError(
        f"unknown system {head!r}; choose from {', '.join(SYSTEM_NAMES)}, or give module:factory"
    )


def _built_in(kind: str, settings: dict[str, str]) -> Any:
    system = _BUILT_IN[kind]
    if unknown := settings.keys() - system.model_fields.keys():
        raise InputError(
            f"system {kind} has no setting {min(unknown)!r}; it has {', '.join(system.model_fields)}"
        )
    try:
        return system.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"system {kind}, setting {first['loc'][0]}: {cause}") from None


def _from_factory(module: str, factory: str, settings: dict[str, str]) -> System:
    # A console script does not look in the working folder. Last, so that it shadows nothing installed.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    name = settings.pop("name", None)
    try:
        system = getattr(importlib.import_module(module), factory)(**settings)
    except (ImportError, AttributeError, TypeError) as error:
        raise InputError(f"cannot make the system {module}:{factory}: {error}") from error
    if missing := [part for part in ("name", "describe", "open") if not hasattr(system, part)]:
        raise InputError(f"{module}:{factory} did not return a system: it lacks {', '.join(missing)}")
    if name:
        system.name = name
    return system
