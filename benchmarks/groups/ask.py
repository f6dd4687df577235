"""Python: a conversation that starts with a general question."""

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN, SHORT
from benchmarks.product import loaded_model, time_answer


def run(bench: Bench) -> None:
    model = loaded_model(bench)
    video = time_answer(bench, "first answer, general", model, MAIN, "cold", questions.GENERAL)
    time_answer(bench, "follow-up, general", model, MAIN, "warm", questions.GENERAL_AGAIN, video)
    # The first search pays for whatever the general questions left unencoded.
    time_answer(bench, "follow-up, first to name a thing", model, MAIN, "partial", questions.THING, video)
    time_answer(bench, "first answer, general", model, SHORT, "cold", questions.GENERAL)
