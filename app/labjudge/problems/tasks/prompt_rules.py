"""Which of the lines that a program printed before a read are prompts.

Only whole lines go, from the end of what came before a read, and none that the reference gives as an answer. So what is
left must still be the whole answer: `not prime` never becomes `prime`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from labjudge.checkers.extra_text import as_text
from labjudge.domain.cases import Produced

_LONGEST_PROMPT = 500
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_ORDINAL = re.compile(r"\W*\d+[.)\]]\s*")
_ENDS_ASKING = re.compile(r"[:?>=]\s*(?:[(\[][^()\[\]]*[)\]]\s*)?$")
_STARTS_ASKING = re.compile(
    r"(?i)\W*(?:(?:please|now|prosz[eę]|teraz)\W+)?"
    r"(?:enter|give|provide|choose|select|(?:input|type|insert) (?:an?|the|in|your|next|another)"
    r"|poda[jcć]|wpis(?:z|a[cć])|wprowad(?:[zź]|zi[cć])|wybierz)\s"
)
_PAUSE = re.compile(r"(?i)\W*(?:press|hit|(?:na|w)ci[sś]nij)\W+(?:any|a key|enter|return|dowoln|klawisz)")


@dataclass(frozen=True, slots=True)
class Turn:
    """What a program printed before it read, and what it was then given: a word, or nothing at the input's end."""

    printed: str
    typed: str


@dataclass(frozen=True, slots=True)
class KnownAnswers:
    """What the reference's answers to all tests show."""

    lines: frozenset[str]
    in_every_answer: frozenset[str]
    words: frozenset[str]
    closing_lines: int | None
    """Set if every answer has this many lines, and comes only after the last input."""
    has_empty_lines: bool


def learn(answers: Iterable[Produced]) -> KnownAnswers:
    shapes, counts, always_last = list[frozenset[str]](), set[int](), True
    has_empty_lines = False
    for answer in answers:
        text = as_text(answer.stdout)
        lines = _filled_lines(text)
        has_empty_lines |= any(not line.strip() for line in text.splitlines())
        shapes.append(frozenset(map(_shape, lines)))
        counts.add(len(lines))
        always_last &= (answer.session or b"").rstrip().endswith(answer.stdout.strip())
    every_line = frozenset[str]().union(*shapes)
    words = frozenset(word for line in every_line for word in _words(line))
    closing = counts.pop() if always_last and len(counts) == 1 else None
    return KnownAnswers(every_line, every_line.intersection(*shapes), words, closing, has_empty_lines)


def is_pause(printed: str) -> bool:
    """Whether it ends in a line such as "Press Enter to exit"."""
    return bool(_PAUSE.match(printed.rstrip().rpartition("\n")[2][:_LONGEST_PROMPT]))


@dataclass(frozen=True)
class Session:
    turns: Sequence[Turn]
    ending: str
    """What it printed after its last read."""
    only_typed_input: bool
    """It had no arguments or files, so it can have answered nothing before its first read."""
    known: KnownAnswers | None
    """None for the reference, whose answers must not be lost to a guess."""

    def without_prompts(self) -> str:
        later = [self._answers_before(at) for at in range(bool(self._opening), len(self.turns))]
        rest = "".join(later) + self._without_pause(self.ending)
        return self._heading(rest) + rest

    def doubtful_line(self) -> str | None:
        """An unfinished line of words before a line of input, which may be a prompt as well as an answer."""
        for at in range(bool(self._opening), len(self.turns)):
            unfinished = self._answers_before(at).rpartition("\n")[2]
            if self._starts_a_line(at) and _LETTERS.search(unfinished):
                return unfinished
        return None

    @cached_property
    def _opening(self) -> str:
        return self.turns[0].printed if self.turns and self.turns[0].typed and self.only_typed_input else ""

    @cached_property
    def _opening_lines(self) -> set[str]:
        """A menu comes again. A bare number that comes again is an answer."""
        return set(map(_shape, _filled_lines(self._opening))) - {_shape("0")}

    def _heading(self, rest: str) -> str:
        """A line that every answer has, such as a table's heading, may be printed before the first read."""
        if not self.known or not (early := self._opening_lines & self.known.in_every_answer):
            return ""
        early -= set(map(_shape, _filled_lines(rest)))
        return "".join(f"{line}\n" for line in _filled_lines(self._opening) if _shape(line) in early)

    def _without_pause(self, printed: str) -> str:
        """`ReadKey` and `getch` read nothing here, so no read follows their prompt."""
        before, line_end, last = printed.rstrip().rpartition("\n")
        return before + line_end if is_pause(last) and not self._is_an_answer(last) else printed

    def _answers_before(self, at: int) -> str:
        printed = self.turns[at].printed
        usual = self._opening.rpartition("\n")[2]
        if printed.endswith(usual) and _ENDS_ASKING.search(usual[-_LONGEST_PROMPT:]):
            glued = printed.removesuffix(usual)
            if glued.rpartition("\n")[2].strip():
                return glued
        lines = printed.split("\n")
        kept = len(lines)
        for number in reversed(range(len(lines))):
            line, finished = lines[number], number < len(lines) - 1
            if not line.strip():
                continue
            if not (self._is_a_prompt(line, at, finished) or self._can_only_ask(line, at, finished)):
                break
            kept = number
        if kept == len(lines):
            return printed
        # An empty line before a prompt only sets it apart, unless an answer may have one.
        while kept and not lines[kept - 1].strip() and self.known and not self.known.has_empty_lines:
            kept -= 1
        return "".join(f"{line}\n" for line in lines[:kept])

    def _is_a_prompt(self, line: str, at: int, finished: bool) -> bool:
        if len(line) > _LONGEST_PROMPT or self._is_an_answer(line):
            return False
        if _shape(line) in self._opening_lines or is_pause(line):
            return True
        if finished and not self.known:
            return line.rstrip().endswith(":") and not self._repeats_the_input(line, at)
        if finished and not _LETTERS.search(line):
            return False
        return bool(_STARTS_ASKING.match(line) or (_ENDS_ASKING.search(line) and not self._repeats_the_input(line, at)))

    def _repeats_the_input(self, line: str, at: int) -> bool:
        """A program that rewrites a text as it reads it ends in a colon or a question mark wherever the text does."""
        return at > 0 and self.turns[at - 1].typed.rstrip().endswith(line.rstrip()[-1])

    def _can_only_ask(self, line: str, at: int, finished: bool) -> bool:
        """Where the whole answer comes at the end, a line in the program's own words before that asks for input.

        So does an unfinished one that could start no answer, such as `Number 2 ` or `2. `.
        """
        known = self.known
        if not (known and known.closing_lines and self._starts_a_line(at)):
            return False
        if self._lines_at_the_end < known.closing_lines:
            return False
        words = _words(line) - self._typed_words
        if words - known.words:
            return True
        if finished or not (words or _ORDINAL.fullmatch(line)):
            return False
        start = _shape(line)
        return not any(answer.startswith(start) for answer in known.lines)

    def _is_an_answer(self, line: str) -> bool:
        return self.known is not None and _shape(line) in self.known.lines

    def _starts_a_line(self, at: int) -> bool:
        return bool(self.turns[at].typed) and (at == 0 or self.turns[at - 1].typed.endswith("\n"))

    @cached_property
    def _lines_at_the_end(self) -> int:
        return len(_filled_lines("".join(turn.printed for turn in self.turns if not turn.typed) + self.ending))

    @cached_property
    def _typed_words(self) -> set[str]:
        return _words("".join(turn.typed for turn in self.turns))


def _filled_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _shape(line: str) -> str:
    return " ".join(_NUMBER.sub("0", line).casefold().split())


def _words(text: str) -> set[str]:
    return set(_LETTERS.findall(text.casefold()))
