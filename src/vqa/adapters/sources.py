"""Find the pretrained models that an adapter names, and check that a stand-in fits."""

from pathlib import Path

from vqa.adapters.config import Source
from vqa.encoders.motion import full_name, kind_of, vector_width
from vqa.errors import ModelError
from vqa.runtime.hub import locate, read_json, revision_of


def describe_source(name: str | Path) -> Source:
    """Describe a base model or a motion encoder, given its short name, hub name or path."""
    name = full_name(name)
    folder = locate(name)
    if kind := kind_of(folder):
        width = vector_width(folder)
    else:
        config = read_json(folder, "config.json")
        kind, width = (
            config.get("model_type", "unknown"),
            config.get("text_config", config).get("hidden_size", 0),
        )
    return Source(
        name=str(folder if Path(name).exists() else name),
        revision=revision_of(folder),
        kind=kind,
        width=width,
    )


def locate_source(source: Source, stand_in: str | Path | None = None) -> Path:
    """Return the folder of `source`, or of the copy that the user named in its place."""
    if stand_in is None or full_name(stand_in) == source.name:
        return locate(source.name, source.revision)
    found = describe_source(stand_in)
    if (found.kind, found.width) != (source.kind, source.width):
        raise ModelError(
            f"the adapter was trained for {source.name} ({source.kind}, width {source.width}) and does not "
            f"fit {stand_in} ({found.kind}, width {found.width}); `vqa train` makes one that does"
        )
    return locate(found.name)
