"""A task's last step: what a program produced is compared with the answer."""

from dataclasses import dataclass
from typing import Protocol

from labjudge.checkers.checker import Check, Checker
from labjudge.domain.cases import Case, Produced


class CheckStep(Protocol):
    def check(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Check:
        """May be called from several threads at once."""
        ...


@dataclass(frozen=True, slots=True)
class PlainCheck:
    def check(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Check:
        return checker.check(case, expected.stdout, produced.stdout)
