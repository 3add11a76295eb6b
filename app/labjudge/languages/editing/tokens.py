"""A source as words, numbers, strings and symbols, with the place of each."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")

_CODE = (
    r"(?P<number>0[xXbB]\w+|\d+(?:\.(?!\.)\d*)?(?:[eE][-+]?\d+)?\w*)|(?P<word>[^\W\d]\w*)"
    r"|(?P<symbol><<=|>>=|//=|\*\*=|[-+*/%&|^<>=!:]=|<>|<<|>>|&&|\|\||\+\+|--|->|::|\.\.|//|\S)"
)


class Kind(StrEnum):
    STRING = "string"
    NUMBER = "number"
    WORD = "word"
    SYMBOL = "symbol"


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


def tokens_of(text: str, not_code: str, *, more_symbols: str = "(?!)") -> list[Token]:
    """Comments are left out. `not_code` is the language's pattern for comments and strings."""
    tokens = []
    for found in re.finditer(f"(?:{not_code})|(?P<more>{more_symbols})|{_CODE}", text, re.DOTALL):
        kind = Kind.SYMBOL if found["more"] else next((kind for kind in list(Kind)[1:] if found[kind]), None)
        if kind or re.match(r"""R?["']""", found[0]):
            tokens.append(Token(kind or Kind.STRING, found[0], *found.span()))
    return tokens


def closing(tokens: Sequence[Token], at: int) -> int:
    """The bracket that closes the one at `at`, or the last token."""
    depth = 0
    for index in range(at, len(tokens)):
        depth += (tokens[index].text in OPENING) - (tokens[index].text in CLOSING)
        if depth == 0:
            return index
    return len(tokens) - 1


def find(tokens: Sequence[Token], at: int, *wanted: str) -> int:
    """The first of these outside any new brackets, or else the end of the brackets or the tokens that hold `at`."""
    while at < len(tokens) and tokens[at].text not in wanted and tokens[at].text not in CLOSING:
        at = 1 + (closing(tokens, at) if tokens[at].text in OPENING else at)
    return at


def split(tokens: Sequence[Token], *separators: str) -> list[Sequence[Token]]:
    parts, start = [], 0
    while start <= len(tokens):
        end = find(tokens, start, *separators)
        parts.append(tokens[start:end])
        start = end + 1
    return parts


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""
