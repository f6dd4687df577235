"""Tell which taught event a phrase names."""

import re
from collections.abc import Sequence

import snowballstemmer

# Words that name no event: whoever does it, and ways of saying that it happens.
_NEUTRAL = re.compile(
    r"an?|the|his|her|their|its|of|to|at|in|is|are|was|were|does|do|did|there|each|every|one|any"
    r"|person|people|someone|somebody|anyone|man|woman|boy|girl|s?he|they|i|we|you|player|athlete"
    r"|moments?|points?|positions?|frames?|phases?|events?|happen\w*|occur\w*|come|comes|reach\w*|makes?|made|gets?"
)
_REACHES = re.compile(r"^.* (?:reach\w*|makes?|made|gets? to|hits?|performs?|do|does) ")
_DETAIL = re.compile(r" (?:of|with|on|in) .*")


def label_named(phrase: str, labels: Sequence[str]) -> str | None:
    """Return the label that `phrase` means. "A dog jumps" does not mean "a person jumps"."""
    text = " ".join(phrase.casefold().split()).strip(" .?!'\"")
    if exact := [label for label in labels if label.casefold() == text]:
        return exact[0]
    known = {label: _stems(label) for label in labels}
    # "The golfer reaches the top of the backswing" is tried whole, and then with less and less.
    action = _REACHES.sub("", text)
    readings = [stems for each in (text, action, _DETAIL.sub("", action)) if (stems := _stems(each))]
    for stems in readings:
        if same := [label for label in labels if known[label] == stems]:
            return same[0]
    wider = [
        label for label in labels if readings and readings[0] < known[label] and _head(label) in readings[0]
    ]
    return wider[0] if len(wider) == 1 else None


def _stems(text: str) -> frozenset[str]:
    return frozenset(_words(text))


def _head(label: str) -> str:
    """Return the word that a short form must keep: "follow-through" names "mid-follow-through", "mid" not."""
    return _words(label)[-1]


def _words(text: str) -> list[str]:
    words = [word for word in re.findall(r"\w+", text.casefold()) if not _NEUTRAL.fullmatch(word)]
    return list(snowballstemmer.stemmer("english").stemWords(words))
