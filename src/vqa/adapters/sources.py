"""Find the pretrained models that an adapter names, and check that they are the ones it was trained with."""

import shlex
from pathlib import Path

from vqa.adapters.config import Source
from vqa.encoders.motion import full_name, kind_of, locate_encoder, vector_width
from vqa.encoders.pooling import TRACE_WIDTH
from vqa.errors import ModelError
from vqa.runtime.hub import locate, read_json, revision_of
from vqa.runtime.weights import digest_of


def describe_source(name: str | Path) -> Source:
    """Describe a base model or a motion encoder, given its short name, hub name or path."""
    name = full_name(name)
    folder = locate_encoder(name)
    if kind := kind_of(folder):
        width = vector_width(folder)
    else:
        config = read_json(folder, "config.json")
        kind = config.get("model_type", "unknown")
        width = config.get("text_config", config).get("hidden_size", 0)
    return Source(
        name=str(folder if Path(name).exists() else name),
        revision=revision_of(folder),
        kind=kind,
        width=width,
        digest=digest_of(folder),
    )


def locate_source(source: Source, stand_in: str | Path | None = None, flag: str = "--encoder") -> Path:
    """Return the folder of `source`, or of the copy that the user named in its place with `flag`."""
    if stand_in is None or str(full_name(stand_in)) == source.name:
        folder = locate(source.name, source.revision)
        if source.digest and revision_of(folder) != source.revision and digest_of(folder) != source.digest:
            problem = f"{source.name} has changed since the adapter was trained with it"
            raise ModelError(f"{problem}; {training_advice(flag, source.name)}")
        return folder
    is_another_kind = full_name(stand_in) != stand_in and str(stand_in) != source.kind  # Needs no download.
    if is_another_kind or not _fits(source, describe_source(stand_in)):
        problem = f"the adapter was trained for {source.name} and does not fit {stand_in}"
        raise ModelError(f"{problem}; {training_advice(flag, stand_in)}")
    return locate(full_name(stand_in))


def training_advice(flag: str, name: str | Path) -> str:
    command = f"vqa train LABELS {flag} {shlex.quote(str(name))} -o DIR"
    return f"make an adapter for it with `{command}`, then pass --adapter DIR"


def _fits(source: Source, found: Source) -> bool:
    """Adapters from before digests read only the mean of a VideoMAE's tokens."""
    mean_only = found.model_copy(update={"width": found.width - TRACE_WIDTH})
    return source.is_same(found) or (not source.digest and source.is_same(mean_only))
