"""An hour of video and a folder of 1,000 clips, spliced from labelled footage."""
