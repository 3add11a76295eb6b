"""What each language's reader finds, and the two questions that rules ask of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter


@dataclass(frozen=True, slots=True)
class Use:
    name: str
    """With all that is known of its owner: `sort`, `Arrays.sort`, `heapq.merge`. A header is `<string.h>`."""
    file: str
    line: int


@dataclass(slots=True)
class Reading:
    uses: list[Use] = field(default_factory=list)
    """Of names that are not the student's own."""
    calls: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For each of the student's functions, those that it calls."""
    ignores_case: bool = False

    def uses_of(self, name: str) -> Iterator[Use]:
        """`sort` is also `Arrays.sort`, and `heapq` also `heapq.merge`; `Arrays.sort` is no other `sort`."""
        wanted = name.removeprefix("std::").replace("::", ".")
        pattern = re.compile(rf"(?:^|[.<]){re.escape(wanted)}(?:$|[.>])", re.IGNORECASE if self.ignores_case else 0)
        header = wanted.endswith(".h")
        return (use for use in self.uses if use.name.startswith("<") == header and pattern.search(use.name))

    def has_recursion(self) -> bool:
        try:
            TopologicalSorter(self.calls).prepare()
        except CycleError:
            return True
        return False


class Tokens:
    """The words and signs of code that has no comments or strings. Past either end is the empty text."""

    def __init__(self, code: str) -> None:
        self.texts: list[str] = []
        self.lines: list[int] = []
        for number, line in enumerate(code.split("\n"), 1):
            found = re.findall(r"[\w$]+|::|->|:=|==|&&|\S", line)
            self.texts += found
            self.lines += [number] * len(found)

    def __getitem__(self, at: int) -> str:
        return self.texts[at] if 0 <= at < len(self.texts) else ""

    def names(self) -> Iterator[tuple[int, str]]:
        return ((at, text) for at, text in enumerate(self.texts) if text.isidentifier())
