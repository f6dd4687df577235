"""Write queries whose meaning for motion is known, from a small lexicon and the training labels."""

import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LEXICON = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Phrase:
    text: str
    concepts: frozenset[str]  # movements, action labels and gesture names


@dataclass(frozen=True)
class Verbs:
    """Ways to say one thing."""

    subjects: Sequence[str]
    say: Sequence[str]
    concepts: frozenset[str]


def group_gestures(class_names: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """Return the encoder's class numbers under each of the lexicon's gestures that it can see."""
    groups = {
        verbs["say"][0]: tuple(
            number for number, name in enumerate(class_names) if re.search(verbs["gesture"], name)
        )
        for verbs in LEXICON["verbs"]
        if "gesture" in verbs
    }
    return {name: numbers for name, numbers in groups.items() if numbers}


def split_label(label: str) -> tuple[str, str]:
    """Return the subject and the rest: "a person sits down" gives "a person" and "sits down"."""
    match = re.fullmatch(r"((?:an?|the) \w+) (\w+s\b.*)", label, re.IGNORECASE)
    return (match[1], match[2]) if match else ("", label)


def is_everyday(label: str) -> bool:
    """Tell an action that can happen anywhere, such as walking, from one that comes with its own scene."""
    return any(verbs["say"][0] == _base_form(label) for verbs in LEXICON["verbs"])


def write_phrases(actions: Sequence[str], count: int, rng: random.Random) -> list[Phrase]:
    groups = _verb_groups(actions)
    weights = [len(group.say) ** 0.6 for group in groups]
    labels = [Phrase(label, _concepts_of(label, groups)) for label in actions]
    return labels + [_phrase(group, rng) for group in rng.choices(groups, weights, k=count)]


def _concepts_of(label: str, groups: Sequence[Verbs]) -> frozenset[str]:
    return next(group.concepts for group in groups if label in group.concepts)


def _verb_groups(actions: Sequence[str]) -> list[Verbs]:
    groups = []
    unplaced = {_base_form(label): label for label in actions}
    for verbs in LEXICON["verbs"]:
        named = (
            [unplaced.pop(verbs["say"][0])] if verbs["say"][0] in unplaced and verbs["by"] != "things" else []
        )
        gesture = [verbs["say"][0]] if "gesture" in verbs else []
        groups.append(
            Verbs(LEXICON[verbs["by"]], verbs["say"], frozenset(verbs["implies"] + named + gesture))
        )
    placed = {concept for group in groups for concept in group.concepts}
    for label in actions:
        if label not in placed:
            subject = split_label(label)[0]
            subjects = [subject, *LEXICON["people"]] if subject else []
            groups.append(Verbs(subjects, [_base_form(label)], frozenset(["moving", label])))
    return groups


def _phrase(verbs: Verbs, rng: random.Random) -> Phrase:
    concepts = set(verbs.concepts)
    said = rng.choice(verbs.say).replace("_", rng.choice(LEXICON["objects"]))
    words = [_clause(rng.choice(verbs.subjects), said, rng) if verbs.subjects else said]
    if "travelling" in concepts:
        for table, chance in (("directions", 0.8 if " " not in said else 0.0), ("paces", 0.2)):
            if rng.random() < chance:
                concept = rng.choice(list(LEXICON[table]))
                concepts.add(concept)
                words.append(rng.choice(LEXICON[table][concept]))
    if rng.random() < 0.2:
        words.append(rng.choice(LEXICON["places"]))
    if rng.random() < 0.06:
        return Phrase(
            f"{rng.choice(LEXICON['people'] + LEXICON['things'] + LEXICON['objects'])}", frozenset()
        )
    return Phrase(" ".join(words), frozenset(concepts))


def _clause(subject: str, said: str, rng: random.Random) -> str:
    verb, space, rest = said.partition(" ")
    stem = re.sub(r"^([^aeiou]*[aeiou])([bdgmnpt])$", r"\1\2\2", verb)
    gerund = re.sub(r"(?<!e)e$", "", re.sub(r"ie$", "y", stem)) + "ing"
    present = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(o|s|x|ch|sh)$", verb) else "s")
    present = "has" if verb == "have" else present
    past = LEXICON["past"].get(verb, stem.removesuffix("e") + "ed")
    # A question's subject and verb arrive without their auxiliary: "the car drive", "a man walking".
    forms = [present, present, present, f"is {gerund}", gerund, verb, past]
    return rng.choice([*(f"{subject} {form}" for form in forms), gerund]) + space + rest


def _base_form(label: str) -> str:
    subject, rest = split_label(label)
    if not subject:
        return label
    verb, space, tail = rest.partition(" ")
    return re.sub(r"(?<=o|x)es$|(?<=ch|sh|ss)es$|s$", "", re.sub(r"(?<=..)ies$", "y", verb)) + space + tail
