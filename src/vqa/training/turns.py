"""Put what is known of a window into questions and replies, in varied wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from vqa.features.movement import DIRECTIONS, HEADINGS, Movement
from vqa.language.prompts import SHOWS
from vqa.training.copies import Truth
from vqa.training.phrases import LEXICON, is_everyday, opposite, reworded


@dataclass(frozen=True)
class Turn:
    question: str
    reply: str
    choices: Sequence[str] = ()


def sentence(text: str) -> str:
    return text and text[0].upper() + text[1:].rstrip(".") + "."


def about_action(caption: str, rng: Random) -> Turn:
    return Turn(_question("action", rng), caption)


def about_label(label: str, labels: Sequence[str], rng: Random) -> list[Turn]:
    """Ask for the label among its near misses, and whether it or one of them happens."""
    others = [other for other in labels if other != label]
    alike = [other for other in others if is_everyday(other) == is_everyday(label)]
    pool = alike if alike and rng.random() < 0.7 else others
    misses = rng.sample(pool, min(len(pool), rng.choice([1, 2, 3, 5, 6])))
    if (backwards := opposite(label)) and backwards not in misses:
        misses.append(backwards)
    if not misses:
        return []
    said = reworded([label, *misses], rng)
    return [Turn(_question("action", rng), said[0], said), *about_presence(said[:1], said[1:], rng)]


def about_presence(present: Sequence[str], absent: Sequence[str], rng: Random) -> list[Turn]:
    others = [text for text in absent if text not in present]
    asked = [(present, "Yes"), (others, "No")] if others else []
    return [Turn(SHOWS.format(rng.choice(texts)), reply) for texts, reply in asked]


def can_be_ordered(first: Truth, second: Truth) -> bool:
    if first.pace == second.pace:
        return (
            first.pace == "normal" and None not in (first.label, second.label) and first.label != second.label
        )
    return first.label == second.label and {first.pace, second.pace} == {"slow", "fast"}


def about_order(first: Truth, second: Truth, rng: Random) -> list[Turn]:
    if first.pace != second.pace:
        rises = second.pace == "fast"
        return [
            _choice("change of pace", rng.choice(LEXICON["changes_of_pace"]), rises, rng),
            _choice("faster part", rng.choice(LEXICON["parts"]), rises, rng),
            _choice("slower part", rng.choice(LEXICON["parts"]), not rises, rng),
        ]
    said = reworded([str(first.label), str(second.label)], rng)
    return [_choice("first", said, 0, rng), _choice("last", said, 1, rng)]


def about_movement(movement: Movement, truth: Truth, rng: Random) -> Turn:
    if truth.pace != "normal" or (not movement.still and rng.random() < 0.05):
        return _about_pace(truth.pace, rng.choice(LEXICON["speeds"] + LEXICON["playbacks"]), rng)
    if movement.pace and not movement.still and rng.random() < 0.2:
        return _about_pace("fast" if movement.pace == "fast" else "slow", rng.choice(LEXICON["speeds"]), rng)
    camera = truth.camera or movement.camera_direction
    topic = "camera" if rng.random() < (0.5 if camera else 0.05) else "direction"
    direction = camera if topic == "camera" else truth.direction or movement.direction
    if direction is None:
        rests = topic == "camera" or movement.still
        return Turn(_question(topic, rng), "It stays still." if rests else "It stays in one place.")
    if rng.random() < 0.25:
        return Turn(_question(topic, rng), sentence(HEADINGS[direction]))
    back = DIRECTIONS[DIRECTIONS.index(direction) ^ 1]
    offered = [direction, back, *(way for way in DIRECTIONS if way not in (direction, back))]
    offered = offered[: 4 if rng.random() < 0.25 else 2]
    table = LEXICON["directions"]
    if topic == "direction" and rng.random() < 0.3:
        topic, table = rng.choice(["origin", "destination"]), LEXICON["sides"]
    style = rng.randrange(len(table[direction]))
    return _choice(topic, [table[way][style] for way in offered], topic == "origin", rng)


def _about_pace(pace: str, words: Sequence[str], rng: Random) -> Turn:
    """`words` are for slow, fast and normal."""
    right = ("slow", "fast", "normal").index(pace)
    if rng.random() < 0.15:
        return Turn(_question("pace", rng), sentence(words[right]))
    return _choice("pace", words[: 3 if pace == "normal" or rng.random() < 0.2 else 2], right, rng)


def _choice(topic: str, choices: Sequence[str], right: int, rng: Random) -> Turn:
    return Turn(_question(topic, rng, choices), choices[right], choices)


def _question(topic: str, rng: Random, choices: Sequence[str] = ()) -> str:
    question: str = rng.choice(LEXICON["questions"][topic])
    if len(choices) == 2 and rng.random() < 0.2:
        question = f"{question[:-1]}{rng.choice(',:')} {' or '.join(rng.sample(choices, 2))}?"
    return question.replace("_", rng.choice(LEXICON["people"] + LEXICON["things"]), 1)
