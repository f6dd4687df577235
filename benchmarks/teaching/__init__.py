"""How well, and how fast, events are taught, spotted and counted."""
