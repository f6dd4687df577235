"""What the built-in systems share: checked settings that describe themselves."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Configured(BaseModel):
    """A system whose fields are its settings."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, str_min_length=1, hide_input_in_errors=True
    )

    name: str

    def describe(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"name"})
