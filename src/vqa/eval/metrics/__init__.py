"""One file per task: what to ask a system, and how to score its replies."""
