"""Makes up inputs, each by giving one test another length and other values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from labjudge.domain.cases import Case
from labjudge.judge.explanation.made_up.layout import Layout, lines_of
from labjudge.judge.explanation.made_up.values import Values

_ATTEMPTS = 1500
_MAX_CHARACTERS = 4000


def made_up(tests: Sequence[Case]) -> Iterator[Case]:
    """Each once, and always the same ones. None is a test, but one may be very near a secret test."""
    models = [(case, text) for case in tests if (text := _text_of(case)).strip(" \n") and len(text) <= _MAX_CHARACTERS]
    if not models:
        return
    dice, seen, all_lines = Random(0), set(tests), [lines_of(text) for _, text in models]
    layout = Layout(all_lines, dice)
    free_words = [[lines[row][column] for row, column in layout.free_places(lines)] for lines in all_lines]
    values = Values(free_words, dice, may_change_lengths=not layout.has_header)
    for case, text in islice(cycle(models), _ATTEMPTS):
        lines = layout.resized(lines_of(text)) if dice.random() < 0.5 else lines_of(text)
        places = layout.free_places(lines)
        for (row, column), word in zip(
            places, values.other([lines[row][column] for row, column in places]), strict=True
        ):
            lines[row][column] = word
        changed = _with_text(case, "\n".join(map(" ".join, lines)) + "\n" * text.endswith("\n"))
        if places and changed not in seen:
            seen.add(changed)
            yield changed


def _data_of(case: Case) -> bytes:
    return case.stdin or (case.files[0][1] if case.files else b"")


def _text_of(case: Case) -> str:
    """Its standard input, or else its first file, or else its arguments."""
    return _data_of(case).decode(errors="surrogateescape") or "\n".join(case.args)


def _with_text(case: Case, text: str) -> Case:
    if not _data_of(case):
        return replace(case, args=tuple(text.split("\n")))
    return with_data(case, text.encode(errors="surrogateescape"))


def with_data(case: Case, new: bytes) -> Case:
    """In place of its standard input, or else its first file. A copy, such as a problem's `input_file`, changes too."""
    old = _data_of(case)
    files = tuple((name, new if content == old else content) for name, content in case.files)
    return replace(case, stdin=new if case.stdin else b"", files=files)
