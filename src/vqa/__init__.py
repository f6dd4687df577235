"""Ask about a video, find moments and write timelines, with times from the frames' own clock."""
