"""A stock script, which loads, watches and answers. It takes MODEL VIDEO QUESTION TOKENS."""

import sys
from pathlib import Path

from benchmarks.stock import load_exact, watch
from vqa.eval.systems.prompts import Prompt
from vqa.media import open_footage

model, video, question, tokens = sys.argv[1:]
witness = watch(load_exact(Path(model)), open_footage(video))
print(witness.reply(Prompt(question, max_tokens=int(tokens))))
