"""Programs that write their answer to files."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from labjudge.checkers.checker import Check, Checker
from labjudge.checkers.lines import RIGHT, digest
from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.problems.tasks.checking import CheckStep
from labjudge.problems.tasks.running import Execution, RunStep

if TYPE_CHECKING:
    from labjudge.languages.running import Runner

FILE_SLIPS = ("missing_file", "empty_file", "unwanted_file")

_NAMES_QUOTED = 5


@dataclass(frozen=True, slots=True)
class CollectFiles:
    inner: RunStep
    names: tuple[str, ...]

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        execution = self.inner.run(runner, case, limits)
        found = runner.collect(self.names.__contains__)
        files = tuple((name, found[name]) for name in self.names if name in found)
        known = {*self.names, *dict(case.files)}
        is_lacking = len(files) < len(self.names) and not execution.failure
        others = tuple(runner.collect(lambda name: name not in known)) if is_lacking else ()
        return replace(execution, produced=replace(execution.produced, files=files, other_files=others))


@dataclass(frozen=True, slots=True)
class CompareFiles:
    """Each file goes to the test's checker. Standard output is judged only where the reference prints something."""

    inner: CheckStep
    names: tuple[str, ...]

    def check(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Check:
        checks = list(self._checks(case, expected, produced, checker))
        refused = [check for check in checks if check.verdict is not Verdict.ACCEPTED]
        if not refused:
            return Check(Verdict.ACCEPTED, RIGHT)
        # A share of the points or a right part would be that of one file alone.
        return replace(refused[0], digest=digest(" ".join(each.digest for each in checks).encode()), points=None)

    def _checks(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Iterator[Check]:
        answers, written = dict(expected.files), dict(produced.files)
        for name in self.names:
            if name not in answers:
                if written.get(name):
                    yield _refusal("unwanted_file", say("writing.unwanted", name=name))
            elif name not in written:
                yield _missing(name, produced)
            else:
                yield _compared(name, checker.check(case, answers[name], written[name]), empty=not written[name])
        if judges_stdout(expected):
            yield self.inner.check(case, expected, produced, checker)


def judges_stdout(expected: Produced) -> bool:
    return bool(expected.stdout.strip()) or not expected.files


def _missing(name: str, produced: Produced) -> Check:
    """The program chose the other names, and so may have spelt a secret test with them."""
    others = [printable(other) for other in produced.other_files[:_NAMES_QUOTED]]
    if any(other.lower() == name.lower() for other in produced.other_files):
        message = say("writing.other_case", name=name)
    elif others:
        message = say("writing.misnamed", name=name)
    else:
        message = say("writing.printed_instead" if produced.stdout.strip() else "writing.missing", name=name)
    return _refusal("missing_file", message, say("writing.others", names=others) if others else None)


def _compared(name: str, check: Check, *, empty: bool) -> Check:
    if check.verdict is Verdict.ACCEPTED:
        return check
    if empty:
        return _refusal("empty_file", say("writing.empty", name=name))
    return replace(check, message=say("writing.in_file", name=name, message=check.message or ""))


def _refusal(slip: str, message: Message, detail: Message | None = None) -> Check:
    return Check(Verdict.WRONG_ANSWER, digest(message.code.encode()), message, detail, slip=slip)
