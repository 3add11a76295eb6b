"""Source code as highlighted lines."""

import time
from dataclasses import dataclass

import pygments
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from labjudge.domain.text import excerpt

MAX_LISTING_BYTES = 128 * 1024
"""Shown of one submission, all files together. The download is always whole."""
MAX_LISTING_LINES = 5000

# A lexer's patterns can take quadratic time, so text that no person wrote is left plain.
_MAX_HIGHLIGHTED_BYTES = 48 * 1024
_MAX_HIGHLIGHTED_LINE = 500
_HIGHLIGHTING_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    lines: list[Markup]
    size: int
    cut: bool


def listings(files: dict[str, str], language: str) -> list[Listing]:
    found, bytes_left, lines_left = [], MAX_LISTING_BYTES, MAX_LISTING_LINES
    give_up_at = time.thread_time() + _HIGHLIGHTING_SECONDS
    for name, text in files.items():
        shown = excerpt(text.encode(errors="replace"), bytes_left)
        lines = shown.text.removesuffix("\n").split("\n") if shown.text else []
        cut, lines = shown.cut or len(lines) > lines_left, lines[:lines_left]
        bytes_left, lines_left = max(bytes_left - shown.size, 0), lines_left - len(lines)
        short = MAX_LISTING_BYTES - bytes_left <= _MAX_HIGHLIGHTED_BYTES
        highlighted = _highlighted(lines, language, give_up_at) if short else None
        found.append(Listing(name, highlighted or [escape(line) for line in lines], shown.size, cut))
    return found


def _highlighted(lines: list[str], language: str, give_up_at: float) -> list[Markup] | None:
    if max(map(len, lines), default=0) > _MAX_HIGHLIGHTED_LINE:
        return None
    try:
        # By the language's name, as the file's would make Puppet of `.pp`.
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
    tokens = []
    for token in lexer.get_tokens("\n".join(lines) + "\n"):
        if time.thread_time() > give_up_at:
            return None
        tokens.append(token)
    html = pygments.format(tokens, HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")[: len(lines)]]
