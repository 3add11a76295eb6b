"""The run step and the checker. Each test runs in a process of its own, and fails unless it is reported to pass."""

import json
import re
import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB, Limits
from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.languages.java.junit import PACKAGE
from labjudge.problems.tasks.missing_names import naming_what_is_missing
from labjudge.problems.tasks.running import Execution, Failure, RunStep
from labjudge.problems.unit_tests.building import FOR_SAMPLES, FOR_SECRETS, PYTHON_FOLDER
from labjudge.problems.unit_tests.suite import Suite, UnitTest

if TYPE_CHECKING:
    from labjudge.languages.running import Run, Runner

PACKAGES = {"pytest": "python3-pytest", "unittest": "python3", "junit": PACKAGE}

_PASSED, _FAILED = b"passed\n", b"failed\n"
_LONGEST_REPORT = 1024 * KIB
_QUOTED_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class UnitTestRun:
    """A case's input is its test's text, which is what a report shows. The program is told only the name."""

    inner: RunStep
    suite: Suite
    samples: tuple[str, ...]
    asked: tuple[str, ...]
    """The names that the reference defines."""

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        suite, test, token = self.suite, self._test_of(case), secrets.token_hex(16)
        files = runner.program.withheld[FOR_SAMPLES if test.name in self.samples else FOR_SECRETS]
        request = (token, suite.framework, " ".join(suite.classes) or PYTHON_FOLDER + suite.file, test.address)
        execution = self.inner.run(runner, Case((), "\n".join(request).encode(), tuple(files.items())), limits)
        self._require_framework(execution.run)
        failed = replace(execution, produced=Produced(_FAILED))
        if execution.failure:
            return replace(failed, failure=naming_what_is_missing(execution.failure, self.asked, suite.text))
        match _report(execution.produced.stdout, token):
            case {"outcome": "passed", "found": [*found]}:
                return replace(execution, produced=Produced(_PASSED + self._unlisted(found)))
            case {"outcome": "failed", "message": str(message)}:
                without_addresses = re.sub(r" at 0x[0-9a-f]+>", ">", message[:_QUOTED_CHARACTERS])
                said = printable(without_addresses.encode(errors="replace")).strip()
                detail = say("unit_tests.says", message=said) if said else None
                return replace(failed, failure=Failure(Verdict.WRONG_ANSWER, say("unit_tests.failed"), detail))
            case {"outcome": "skipped"}:
                return replace(failed, failure=Failure(Verdict.WRONG_ANSWER, say("unit_tests.skipped")))
            case _:
                return replace(failed, failure=Failure(Verdict.RUNTIME_ERROR, say("calls.ended_early")))

    def _test_of(self, case: Case) -> UnitTest:
        heading = case.stdin.partition(b"\n")[0].decode(errors="replace").partition(" ")[2]
        for test in self.suite.tests:
            if test.name == heading and self.suite.text_of(test).encode() == case.stdin:
                return test
        raise JudgeFailure("unit_tests.no_such_test")

    def _require_framework(self, run: "Run") -> None:
        """The word comes before any of the student's code is loaded, and cannot be taken back."""
        if b"ready\n" not in run.facts.stdout:
            from labjudge.checkers.runner_pool import how_it_ended

            framework = self.suite.framework
            if b"missing\n" in run.facts.stdout:
                raise JudgeFailure("unit_tests.not_installed", framework=framework, package=PACKAGES[framework])
            raise JudgeFailure(
                "unit_tests.did_not_start", framework=framework, package=PACKAGES[framework], ending=how_it_ended(run)
            )

    def _unlisted(self, found: list[object]) -> bytes:
        listed = {test.address for test in (*self.suite.tests, *self.suite.disabled)}
        return "".join(f"{name}\n" for name in map(str, found) if name not in listed).encode(errors="replace")


@dataclass(frozen=True, slots=True)
class Passed:
    """After its first line, an output names the tests that the framework found and labjudge did not."""

    shows_output = False
    """A report has the test and its message, and "passed" beside "failed" would add nothing."""

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        if unlisted := printable(expected).split("\n")[1:-1]:
            raise JudgeFailure("unit_tests.unlisted", names=unlisted[:8])
        return Check(Verdict.ACCEPTED if actual.startswith(_PASSED) else Verdict.WRONG_ANSWER, digest="")


def _report(stdout: bytes, token: str) -> object:
    line = re.search(rb"\n%s (.*)\n" % token.encode(), stdout[-_LONGEST_REPORT:])
    try:
        return json.loads(line[1]) if line else None
    except (ValueError, RecursionError):
        return None
