"""Source code as highlighted lines."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pygments
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from labjudge.domain.bounded import TooCostly, bounded
from labjudge.domain.text import excerpt

MAX_LISTING_BYTES = 128 * 1024
"""Shown of one submission, all files together. The download is always whole."""
MAX_LISTING_LINES = 5000

_MAX_HIGHLIGHTED_BYTES = 48 * 1024
# A few times what ordinary code needs.
_SECONDS_TO_START = 0.04
_SECONDS_PER_CHARACTER = 15e-6


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    lines: list[Markup]
    size: int
    cut: bool


def listings(files: dict[str, str], language: str) -> list[Listing]:
    """Text that is long, or that a lexer is slow on, is left plain."""
    plain, texts, bytes_left, lines_left = [], [], MAX_LISTING_BYTES, MAX_LISTING_LINES
    for name, text in files.items():
        shown = excerpt(text.encode(errors="replace"), bytes_left)
        lines = shown.text.removesuffix("\n").split("\n") if shown.text else []
        cut, lines = shown.cut or len(lines) > lines_left, lines[:lines_left]
        bytes_left, lines_left = max(bytes_left - shown.size, 0), lines_left - len(lines)
        plain.append(Listing(name, [escape(line) for line in lines], shown.size, cut))
        if MAX_LISTING_BYTES - bytes_left <= _MAX_HIGHLIGHTED_BYTES:
            texts.append("\n".join(lines) + "\n")
    seconds = _SECONDS_TO_START + _SECONDS_PER_CHARACTER * sum(map(len, texts))
    with suppress(TooCostly, ClassNotFound):
        marked = bounded(partial(_highlighted, texts, language), seconds, warm_up=partial(_lexer, language))
        highlighted = [_with_lines_of(html, listing) for html, listing in zip(marked, plain, strict=False)]
        return highlighted + plain[len(highlighted) :]
    return plain


def _with_lines_of(html: str, listing: Listing) -> Listing:
    return replace(listing, lines=[Markup(line) for line in html.split("\n")[: len(listing.lines)]])


def _highlighted(texts: list[str], language: str) -> list[str]:
    lexer, formatter = _lexer(language), HtmlFormatter(nowrap=True)
    return [pygments.highlight(text, lexer, formatter) for text in texts]


def _lexer(language: str) -> Lexer:
    # By the language's name, as the file's would make Puppet of `.pp`.
    return get_lexer_by_name(language, stripnl=False)
