"""One video's features by span, computed on demand and cached."""
