"""Where an output differs from the answer, so that a terminal and a page can show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Span = tuple[int, int]
"""The first character of a text that is marked, and the one after the last."""


@dataclass(frozen=True, slots=True)
class Marks:
    """Only differences that the checker counts, in the texts as they are shown."""

    expected: tuple[Span, ...] = ()
    actual: tuple[Span, ...] = ()


def pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is marked. The spans are in order and do not overlap."""
    done = 0
    for start, end in spans:
        if start > done:
            yield text[done:start], False
        yield text[start:end], True
        done = end
    if done < len(text):
        yield text[done:], False
