"""The projector, the matcher and the LoRA: what is trained, saved and loaded."""
