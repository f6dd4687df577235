"""The sizes of what an events file holds. To change one is to change its format."""

CELLS = 8  # A side of the grid on which a brief event's flow is described.
WIDTH = CELLS * CELLS * 5
OFFSETS = (-8, -4, -2, -1, 0, 1, 3, 7)  # The steps that a frame is judged by; far ones are blurred.
MEASURES = 12  # Of an activity's pace.
