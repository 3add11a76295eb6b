"""What `labjudge doctor` finds of the frameworks of unit tests: each must pass a test of a bundled example."""

from collections.abc import Iterable, Iterator

from labjudge.checkers.runner_pool import built, how_it_ended
from labjudge.domain.errors import JudgeFailure, LabjudgeError
from labjudge.domain.messages import say
from labjudge.domain.paths import bundled
from labjudge.languages.checkup import Finding, install_command
from labjudge.problems.loading import open_problem
from labjudge.problems.problem import Problem
from labjudge.problems.unit_tests.running import PACKAGES

_EXAMPLES = {"pytest": ("pytest", "unit-tests"), "junit": ("JUnit 5", "junit")}


def with_frameworks(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Where something else is broken, they would fail for that reason."""
    broken = False
    for finding in findings:
        broken |= finding.state == "broken"
        yield finding
    if not broken:
        yield from _frameworks()


def _frameworks() -> Iterator[Finding]:
    """A missing one is only a gap, as it never gives a wrong grade."""
    for framework, (title, kind) in _EXAMPLES.items():
        try:
            _run_a_secret_test(open_problem(bundled("kinds") / kind))
        except LabjudgeError as failure:
            unavailable = say("unit_tests.unavailable", framework=title, reason=failure.message)
            yield Finding(framework, "gap", unavailable, command=install_command(PACKAGES[framework]))
        else:
            yield Finding(framework, "ok", say("unit_tests.works", framework=title))


def _run_a_secret_test(problem: Problem) -> None:
    reference, test = problem.solutions[0], problem.tests[-1]
    with problem.task.runner(built(reference.name, reference.source, problem.task.build)) as runner:
        execution = problem.task.run(runner, test.case(), test.limits)
    if execution.failure:
        raise JudgeFailure(how_it_ended(execution.run))
