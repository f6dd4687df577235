"""Show results: as tables, and as one self-contained page."""
