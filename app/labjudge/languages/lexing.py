"""Tells code from comments and strings, well enough to find a declaration. The compiler has the last word.

Every pattern here ends at the end of the text if it is not closed, so that no upload can make a search quadratic.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable

_ODD_SPACES = "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]"
_QUOTED = r""""(?:\\.|[^"\\\n])*+"?|(?<![0-9])'(?:\\.|[^'\\\n])*+'?"""
_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
C_LIKE = rf'//(?:\\\n|[^\n])*+|{_BLOCK_COMMENT}|R"(\w{{0,16}})\(.*?(?:\)\1"|\Z)|{_QUOTED}'
JAVA = rf'//[^\n]*|{_BLOCK_COMMENT}|"""(?:\\.|[^\\])*?(?:"""|\\?\Z)|{_QUOTED}'
PASCAL = r"//[^\n]*|\{[^}]*\}?|\(\*.*?(?:\*\)|\Z)|'[^'\n]*'?"
PYTHON = rf"#[^\n]*|(\"\"\"|''')(?:\\.|[^\\])*?(?:\1|\\?\Z)|{_QUOTED}"
_OPENED_BY = {")": "(", "]": "[", "}": "{"}


def code_only(text: str, not_code: str) -> str:
    """The text with spaces in place of comments and strings, so that every position stays the same."""
    return re.sub(not_code, lambda found: blank(found[0]), text, flags=re.DOTALL)


def with_plain_spaces(text: str, not_code: str) -> str:
    """Code copied from a web page or a PDF holds spaces that no compiler knows. Strings keep theirs."""
    if not re.search(_ODD_SPACES, text):
        return text
    found = re.finditer(_ODD_SPACES, code_only(text, not_code))
    return apply_edits(text, [(*space.span(), " " * space[0].isspace()) for space in found])


def closing_brackets(pieces: Iterable[tuple[int, str]]) -> dict[int, int]:
    """Where each bracket closes, by where it opens. The pieces are numbered characters or tokens of code."""
    closing, opened = {}, defaultdict[str, list[int]](list)
    for at, text in pieces:
        if text in _OPENED_BY.values():
            opened[text].append(at)
        elif text in _OPENED_BY and opened[_OPENED_BY[text]]:
            closing[opened[_OPENED_BY[text]].pop()] = at
    return closing


def line_finder(text: str) -> Callable[[int], int]:
    """From a position to its line's number, for many positions of one text."""
    ends = [found.start() for found in re.finditer("\n", text)]
    return lambda position: bisect_left(ends, position) + 1


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def apply_edits(text: str, edits: list[tuple[int, int, str]]) -> str:
    """Each edit is a start, an end and what to put between them. One that overlaps an earlier one is dropped."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join(pieces) + text[done:]
