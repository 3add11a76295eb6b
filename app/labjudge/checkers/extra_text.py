"""Takes prompts, labels and debugging lines out of an output, so that a checker can look at what is left.

Such text is known by its words, which the answer does not hold. Where it stands is a guess, so there are several
ways to take it out. One and the same way must serve on every test, or a program could list its guesses.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from labjudge.domain.cases import Case

WAYS = ("lines", "prompts", "first", "last", "labels")
"""Whole lines go; or each line's start; or the start of the first or last such line and the others whole; or words."""

MAX_EXTRA_CHARACTERS = 1_000_000

# A prompt may be a sign alone.
_WORD = re.compile(r"[^\W\d_]+|[?>:]")
_LETTER = re.compile(r"[^\W\d_]")
_END_OF_PROMPT = re.compile(r" ?[:?>=.!)]+")
_LABEL = re.compile(r"[^\W\d_]+(?: ?[:=?!,]|\.(?!\d))*|[,.!](?!\S)")


def as_text(output: bytes) -> str:
    return output.replace(b"\r\n", b"\n").decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def given_text(case: Case) -> str:
    return "\n".join([*case.args, as_text(case.stdin), *(as_text(content) for _, content in case.files)])


def words_of(text: str) -> set[str]:
    return {found[0].casefold() for found in _WORD.finditer(text)}


@dataclass(frozen=True, slots=True)
class Cleaned:
    output: str
    removed: set[frozenset[str]]
    """For each line that lost text, its words that the answer does not hold."""


def cleaned(ways: Iterable[str], expected: str, actual: str) -> dict[str, Cleaned]:
    """By each of the ways. Empty if there is nothing to take out."""
    if len(actual) > len(expected) + MAX_EXTRA_CHARACTERS:
        return {}
    foreign = words_of(actual) - words_of(expected)
    if not foreign:
        return {}
    lines = actual.split("\n")
    extra = {at: frozenset(words) for at, line in enumerate(lines) if (words := words_of(line) & foreign)}
    after_prompt = partial(_after_prompt, foreign, expected.partition("\n")[0])
    found = {}
    for way in ways:
        # Among words, a further one may turn the meaning, as `not` does.
        if way == "labels" and _LETTER.search(expected):
            continue
        holding_answer = {"lines": (), "first": (min(extra),), "last": (max(extra),)}.get(way, extra)
        rests = {at: (_without_labels if way == "labels" else after_prompt)(lines[at]) for at in holding_answer}
        kept = (rests.get(at, line) for at, line in enumerate(lines) if at not in extra or rests.get(at))
        found[way] = Cleaned(_with_margins_of(expected, "\n".join(kept)), set(extra.values()))
    return found


def _after_prompt(foreign: set[str], first_line: str, line: str) -> str:
    *_, last = (found for found in _WORD.finditer(line) if found[0].casefold() in foreign)
    sign = _END_OF_PROMPT.match(line, last.end())
    rest = line[sign.end() if sign else last.end() :]
    if not sign and last[0].isalpha() and _LETTER.match(rest.lstrip()):
        return line  # `not prime` is no prompt before `prime`
    # The answer's own indentation is no part of the prompt.
    return first_line if rest.endswith(first_line) and rest.strip() == first_line.strip() else rest.lstrip()


def _without_labels(line: str) -> str:
    return " ".join(_LABEL.sub(" ", line).split())


def _with_margins_of(expected: str, output: str) -> str:
    """Empty lines before and after the answer only set it off from the extra text."""
    before, after = len(expected) - len(expected.lstrip("\n")), len(expected) - len(expected.rstrip("\n"))
    return "\n" * before + output.strip("\n") + "\n" * after if expected.strip("\n") else output


@dataclass(slots=True)
class Removals:
    """What was taken out of several outputs."""

    lines: set[frozenset[str]] = field(default_factory=set)
    on_every_test: frozenset[str] | None = None

    def add(self, found: Cleaned) -> None:
        words = frozenset[str]().union(*found.removed)
        self.lines |= found.removed
        self.on_every_test = words if self.on_every_test is None else self.on_every_test & words

    def are_extra_text(self, known_words: set[str]) -> bool:
        """`known_words` are those of all inputs and answers. A line of them alone may be a wrong answer."""
        return all(words and words - known_words for words in (self.on_every_test, *self.lines))
