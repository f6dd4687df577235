"""How frames are taken for the encoders. An adapter only fits the sampling that it was trained with."""

from pydantic import BaseModel, Field


class Sampling(BaseModel, frozen=True, extra="forbid"):
    track_rate: float = Field(default=8.0, gt=0)  # Frames a second; flow still follows a runner at this rate.
    motion_frames: int = Field(default=8, gt=1)  # With the size, a fifteenth of the native cost.
    motion_size: int = Field(default=128, gt=15)
    keyframe_size: int = Field(default=512, gt=15)  # The tower's own; at 256 its yes and no fall to chance.
