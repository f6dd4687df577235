"""Write queries whose meaning for motion is known, from a small lexicon and the training labels."""

import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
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


@cache
def is_everyday(label: str) -> bool:
    """Tell an action that can happen anywhere, such as walking, from one that comes with its own scene."""
    return _base_form(label) in LEXICON["everyday"]


def implied_by(label: str) -> list[str]:
    """Return the movements that the lexicon knows a person's action to have, such as "travelling"."""
    groups = (verbs for verbs in LEXICON["verbs"] if verbs["say"][0] == _base_form(label))
    return next((verbs["implies"] for verbs in groups), [])


def opposite(label: str) -> str | None:
    """Return the label that is true of the same footage played backwards, if there is one."""
    subject, rest = split_label(label)
    for one, other in LEXICON["opposites"]:
        if rest in (one, other):
            return f"{subject} {other if rest == one else one}".strip()
    return None


def reworded(labels: Sequence[str], rng: random.Random) -> list[str]:
    """Say all of the labels in one of the ways in which choices are written."""
    style, subject = rng.randrange(6), rng.choice(LEXICON["people"])
    said = []
    for label in labels:
        own_subject, rest = split_label(label)
        verb, space, tail = _base_form(label).partition(" ")
        doing = _gerund(verb) + space + tail
        ways = [label, label, rest, doing, f"{own_subject} is {doing}", f"{subject} {rest}"]
        said.append(ways[style] if own_subject == "a person" else label)
    return said if len(set(said)) == len(said) else list(labels)


def write_phrases(
    actions: Sequence[str], count: int, rng: random.Random, new: Sequence[str] = ()
) -> list[Phrase]:
    """Return the labels and `count` other phrases, in which `new` actions come up more often."""
    groups = _verb_groups(actions)
    weights = [max(len(group.say) ** 0.6, 2 if group.concepts.isdisjoint(new) else 8) for group in groups]
    labels = [Phrase(label, _concepts_of(label, groups)) for label in actions]
    return labels + [_phrase(group, rng) for group in rng.choices(groups, weights, k=count)]


def _concepts_of(label: str, groups: Sequence[Verbs]) -> frozenset[str]:
    return next(group.concepts for group in groups if label in group.concepts)


def _verb_groups(actions: Sequence[str]) -> list[Verbs]:
    groups = []
    unplaced = {_base_form(label): label for label in actions}
    labelled = set(unplaced)
    for verbs in LEXICON["verbs"]:
        spelled = verbs.get("label", verbs["say"][0])
        named = [unplaced.pop(spelled)] if spelled in unplaced and verbs["by"] != "things" else []
        gesture = [verbs["say"][0]] if "gesture" in verbs else []
        # A way to say something else must not be a label's own words.
        say = [way for number, way in enumerate(verbs["say"]) if number == 0 or way not in labelled]
        groups.append(Verbs(LEXICON[verbs["by"]], say, frozenset(verbs["implies"] + named + gesture)))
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
    gerund = _gerund(verb)
    present = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(o|s|x|ch|sh)$", verb) else "s")
    present = "has" if verb == "have" else present
    past = LEXICON["past"].get(verb, _stem(verb).removesuffix("e") + "ed")
    # A question's subject and verb arrive without their auxiliary: "the car drive", "a man walking".
    forms = [present, present, present, f"is {gerund}", gerund, verb, past]
    return rng.choice([*(f"{subject} {form}" for form in forms), gerund]) + space + rest


def _stem(verb: str) -> str:
    return re.sub(r"^([^aeiou]*[aeiou])([bdgmnpt])$", r"\1\2\2", verb)


def _gerund(verb: str) -> str:
    return re.sub(r"(?<!e)e$", "", re.sub(r"ie$", "y", _stem(verb))) + "ing"


def _base_form(label: str) -> str:
    subject, rest = split_label(label)
    if not subject:
        return label
    verb, space, tail = rest.partition(" ")
    return re.sub(r"(?<=o|x)es$|(?<=ch|sh|ss)es$|s$", "", re.sub(r"(?<=..)ies$", "y", verb)) + space + tail
