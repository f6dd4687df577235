"""Keep text from a model or a user as text, in formats that would read it as markup."""

import html
import re

# Control characters, and the marks that reorder what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#$@]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.")
# SubRip has no escapes, so what would open a tag or a style gets a look-alike.
_SUBRIP = str.maketrans("<>{}\\", "\u2039\u203a()\u29f5")


def one_line(text: str) -> str:
    """Return text that cannot start a new line, cue or row, or steer a terminal."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def markdown_label(text: str) -> str:
    """Escape less than in a model's text, so that a name such as R@1 can be read in the file itself."""
    return re.sub(r"[\\`*\[\]<>|]", r"\\\g<0>", one_line(text))


def subrip_text(text: str) -> str:
    return one_line(text).translate(_SUBRIP)


def webvtt_text(text: str) -> str:
    return html.escape(one_line(text), quote=False)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula.

    Where the list separator is a semicolon, each semicolon starts a new cell.
    """
    return re.sub(r'(^|;)(?=[ "]*[-=+@\uff1d\uff0b\uff0d\uff20])', r"\1'", one_line(text))
