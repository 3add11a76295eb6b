"""Markdown tables for a CI job's summary, in which users' text stays text."""

import re
from collections.abc import Sequence

from labjudge.domain.text import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#@$!]")


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(plain, row))} |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines)
