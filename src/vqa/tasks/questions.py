"""Read what an English question asks for, and about what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vqa.results import Answer


class Kind(Enum):
    WHEN = auto()
    HOW_OFTEN = auto()
    HOW_LONG = auto()
    WHETHER = auto()
    FIRST = auto()
    LAST = auto()
    BEFORE = auto()
    AFTER = auto()
    ORDER = auto()
    WHETHER_IN_ORDER = auto()
    WHETHER_THROUGHOUT = auto()
    WHETHER_NOT = auto()
    OPEN = auto()


@dataclass(frozen=True)
class Request:
    kind: Kind
    topic: str  # what to search the video for; empty if the question is about all of it
    alternatives: tuple[str, ...] = ()  # the things whose order is asked about


_AUXILIARY = r"(?:do|does|did|is|are|was|were|has|have|had|can|could|will)"
_SCOPE = re.compile(
    r"\s*\b(?:(?:in|into|during|of) (?:the|this) (?:given )?(?:video|clip|footage)"
    r"|at (?:any|some) point|ever|the action(?= ['\"]))\b|(?<!\w)['\"]|['\"](?!\w)"
)
_LEAD_IN = re.compile(
    r"^(?:[, ]|(?:and|so|ok|okay|please|(?:can|could) you(?! see)|tell me|show me|do you know|identify|find"
    r"|determine|check)\b)+"
)
_ALL_ALONG = r"throughout.*|all the time|(?:for )?the (?:whole|entire) (?:time|video|clip)"
_PASSING = r"by$|past|pass(?:e[sd])?|enter\w*|arrive\w*|leave|cross(?:e[sd])?"
_ASKS_AGAIN = rf"(?![^,]*, (?:wh|how|{_AUXILIARY}\b))"
_PATTERNS = [
    (Kind.HOW_OFTEN, r"(?:how many times|how often|(?:count )?the number of times)\b(.*)"),
    (Kind.WHEN, rf"how (?:long|many \w+) (?:until|before|in(?= {_AUXILIARY}))\b(.*)"),
    (Kind.HOW_LONG, r"(?:for )?how (?:long|many (?:seconds|minutes))\b(.*)"),
    (Kind.HOW_OFTEN, rf"how many ((?!\w+ (?:are|were)\b).*\b(?:{_PASSING})\b.*)"),
    (Kind.WHEN, rf"when\b{_ASKS_AGAIN}(.*)"),
    (Kind.OPEN, r"what time (?:of|is it|is shown)\b.*()"),
    (
        Kind.WHEN,
        r"(?:at |during |in )?(?:what|which) (?:time|timestamp|point|moment|second|part(?! of))s?\b(.*)",
    ),
    (Kind.ORDER, r"(?:in )?(?:what|which)\b.*\b(?:order|sequence)\b.*()"),
    (Kind.AFTER, r"what\b.*?\bafter\b(.*)"),
    (Kind.AFTER, r"after (.*), what\b.*"),
    (Kind.AFTER, r"what\b.*\b(?:next|then)()"),
    (Kind.BEFORE, r"what\b.*?\bbefore\b(.*)"),
    (Kind.BEFORE, r"before (.*), what\b.*"),
    (Kind.FIRST, r"wh(?:at|ich|o)\b(.*)\b(?:first|earlier|earliest)(?:[,:](.*))?"),
    (Kind.LAST, r"wh(?:at|ich|o)\b(.*)\b(?:last|later|latest)(?:[,:](.*))?"),
    (
        Kind.FIRST,
        r"(?:wh(?:at|ich)|how)\b.*\b(?:video|clip|it) (?:begins?|starts?|opens?)(?: with)?()(?:[,:](.*))?",
    ),
    (
        Kind.LAST,
        r"(?:wh(?:at|ich)|how)\b.*\b(?:video|clip|it) (?:ends?|finish(?:es)?)(?: with)?()(?:[,:](.*))?",
    ),
    (Kind.WHETHER_IN_ORDER, rf"(?!.* or ){_AUXILIARY} (.* (?:before|after) .*)"),
    (Kind.WHETHER_THROUGHOUT, rf"(?!.* or ){_AUXILIARY} (.*?) (?:{_ALL_ALONG})"),
    (Kind.WHETHER_NOT, rf"(?!.* or ){_AUXILIARY} (?:there )?((?:.* )?(?:never|not|no|nobody) .*)"),
    (Kind.WHETHER, rf"(?!.* or )(?:{_AUXILIARY}|if|whether) (?:there (?:is |are )?|you see )?(.*)"),
    (Kind.OPEN, rf"(?:(?:what|which|where|why|how|who)\b(?: \w+){{0,3}}? )?{_AUXILIARY} (.*)"),
    (Kind.OPEN, r"(?:what|which|where|why|how many|how|who|when)\b(.*)"),
]
_ASKS_FOR_ACTION = re.compile(
    r"what (?:(?:is |was )?(?:happen(?:s|ed|ing)|going on)"
    r"|(?:is|was|does|did) (?:s?he|the (?:person|man|woman)) do(?:ing)?)"
    r"(?: (?:here|first|last|next|then|(?:before|after) .*))?"
)
_ASKS_FOR_LOOKS = re.compile(
    r"(?:what|which) (?:colou?rs?|shape|brand|breed)\b.*"
    r"|what .* (?:wear|wearing|holding|look like|made of|say)"
    r"|what is (?:written|in|on|under|behind|next to) .*|how many \w+ (?:are|were) (?:in|on|at) .*"
)
_ASKS_FOR_MORE = re.compile(
    r"^(?:why|who|how|where)\b|\b(?:way|direction|heading|towards?)\b|n't"
    r"|\b(?:not?|never|nobody|none|neither|cannot|without|except|least|missing|absent|false)\b"
)
_PRESUMES = re.compile(
    r"(?:what colou?r|where|(?:what|which way)(?=.*ing$)) (?:is|was) the ((?:\w+ )??\w+)(?: \w+ing)?"
    r"|(?:which way|(?:in )?(?:what|which) direction|where|how fast) (?:does|did) the "
    r"(?!(?:\w+ )?(?:subject|object|figure|movement|motion|view|picture|image|light|sound|wind) )"
    r"((?:\w+ )??\w+) (?:go|move|drive|walk|run|travel|head|fly|roll|ride|swim|turn|come)(?: \w+)?"
)
_NAMES_NOTHING = re.compile(
    r"(?:\b(?:an?|the|its?|that|this|they|s?he|them|there|here|you|see|in|on|of|do|does|doing|done|happen\w*"
    r"|occurs?|go|going|takes?|place|last|video|clip|footage|scene|shown|about|camera|comes?|one|thing|event|action"
    r"|is|was)\b\W*)*"
)


def read_question(question: str, history: Sequence[Answer] = ()) -> Request:
    kind, rest, listed = _match(question)
    topic = re.sub(rf"^{_AUXILIARY} | (?:occur|happen|take place|last)s?$", "", rest.strip())
    if kind in (Kind.FIRST, Kind.LAST):
        # "Who jumps first?" keeps "jumps", to be said of each alternative.
        verb = re.sub(r"^(?:one|of \w+) ", "", topic)
        parts = tuple(re.split(r",? or |, ", listed.strip()))
        return Request(kind, "" if _NAMES_NOTHING.fullmatch(verb) else verb, parts if len(parts) > 1 else ())
    if kind == Kind.WHETHER_IN_ORDER:
        one, relation, other = re.split(r" (before|after) ", rest, maxsplit=1)
        return Request(kind, "", (one, other) if relation == "before" else (other, one))
    if kind == Kind.WHETHER_NOT:
        topic = re.sub(r"\b(?:never|not|no) ", "", topic).replace("nobody", "a person")
    if _NAMES_NOTHING.fullmatch(topic):
        # "When does it happen?" is about whatever was asked last.
        refers_back = (
            re.search(r"\b(it|that|they|he|she)\b", topic) if topic else kind not in (Kind.OPEN, Kind.ORDER)
        )
        if history and refers_back:
            earlier = history[-1]
            return Request(kind, read_question(earlier.question, history[-5:-1]).topic or earlier.text)
        topic = ""
    return Request(kind, topic)


def asks_for_action(question: str) -> bool:
    """Tell a question that a caption answers: "What happens next?", "What is he doing?"."""
    return bool(_ASKS_FOR_ACTION.fullmatch(_plain(question)))


def presumed_thing(question: str) -> str | None:
    """Return the thing in "What colour is the dog?" or "Which way does the tall man go?"."""
    match = _PRESUMES.fullmatch(_plain(question))
    thing = match and (match[1] or match[2])
    return thing if thing and not _NAMES_NOTHING.fullmatch(thing) else None


def asks_for_direction(question: str) -> bool:
    return bool(re.search(r"\b(?:way|direction|left|right|up|down|heading|towards?)\b", _plain(question)))


def asks_for_looks(question: str) -> bool:
    """Tell a question that a still answers."""
    return bool(_ASKS_FOR_LOOKS.fullmatch(_plain(question)))


def asks_what_is_shown(question: str) -> bool:
    """Tell a question whose right choice is in the video, and not a reason, a manner or something absent."""
    return not _ASKS_FOR_MORE.search(_plain(question))


def _plain(question: str) -> str:
    """Return the words that matter. What follows a "?" is only instructions."""
    text = " ".join(question.lower().replace("\u2019", "'").partition("?")[0].split())
    text = re.sub(r"\b(what|who|where|when)'s", r"\1 is", text)
    text = re.sub(r"^(how many \w+) into (?:the|this) (?:video|clip)", r"\1 in", text)
    text = re.sub(r"^(wh.*|how.*) throughout (?:the|this) (?:video|clip)", r"\1", text)
    return _LEAD_IN.sub("", _SCOPE.sub("", text)).rstrip("!. ")


def _match(question: str) -> tuple[Kind, str, str]:
    """Return the kind, and the words that its pattern picks out."""
    text = _plain(question)
    for kind, pattern in _PATTERNS:
        if match := re.fullmatch(pattern, text):
            rest, listed = (*match.groups(""), "")[:2]
            return kind, rest, listed
    return Kind.OPEN, "", ""
