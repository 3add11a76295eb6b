"""The line that misbehaves: failing inputs are run again in a checked build. It never changes a score."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.domain.messages import say
from labjudge.domain.reports import Counterexample, Finding, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.languages.compiling import Build
from labjudge.languages.defects.defect import Defect
from labjudge.languages.defects.registry import DEFECTS, memory_error
from labjudge.languages.recipe import Checks
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test
from labjudge.problems.tasks.checked_runs import CheckedBuilds, CheckedCase
from labjudge.problems.tasks.task import ANSWER

MAX_INPUTS = 4
MAX_PASSED_INPUTS = 3
MAX_CLEAN_RUNS = 30
# No input is started after this. It is only a backstop: the number of inputs is the budget.
MAX_SECONDS = 15
# Of the program's own time on one input. An error that takes longer to reach is not found.
MAX_CPU_MS = 500
_ENDLESS_CPU_MS = 1
_SHORT_ARRAY = 15
_RAISE_EXCEPTIONS = ("python", "java")


@dataclass(frozen=True, slots=True)
class _Input:
    case: Case
    limits: Limits
    verdict: Verdict
    secret: bool
    only_unclean: bool = False
    """Its answer is right, and it failed the demand for clean memory."""


def misbehaving_lines(
    problem: Problem, source: Source, results: Sequence[tuple[Test, TestResult]], example: Counterexample | None
) -> tuple[Finding, ...]:
    """At most one: whatever a program does after its first error may only follow from that."""
    passed = [test for test, result in results if result.verdict is Verdict.ACCEPTED][:MAX_PASSED_INPUTS]
    deadline = time.monotonic() + MAX_SECONDS
    failed = _failing_inputs(source, results, example)
    with _checked_builds(problem, source) as builds:
        for failing in failed:
            if time.monotonic() > deadline:
                break
            for found in _defects(builds, failing):
                if found.place and not _is_beside_the_point(found, failing, builds, passed, failed):
                    file, line = found.place.file, found.place.line
                    told = Finding(found.code, file, line, found.message, found.title, found.with_values)
                    if _is_beyond_the_input(found, failing.case):
                        told = _with_a_remark(told, "defects.loop_too_long")
                    elif failing is not failed[0] or found.code == "uninitialised":  # often harmless by luck
                        told = _with_a_remark(told, "defects.not_all")
                    return (replace(told, secret=failing.secret),)
    return ()


def runs_clean(problem: Problem, source: Source, tests: Sequence[Test], further: Sequence[Case] = ()) -> bool:
    """Whether no check fires on any of these, and the checked build passes the tests. True if the tools are missing."""
    if source.language.name in _RAISE_EXCEPTIONS:
        return True
    with _checked_builds(problem, source) as builds:
        for test in tests[:MAX_CLEAN_RUNS]:
            rerun = CheckedCase(builds, test.case(), test.limits)
            if any(DEFECTS[source.language.name](rerun)):
                return False
            checked = rerun.execution(Checks.ERRORS)
            if checked and not checked.failure:
                answer = problem.answers.to(test)
                check = checked.check or problem.task.check(rerun.case, answer, checked.produced, test.checker)
                if check.verdict is not Verdict.ACCEPTED:
                    return False
        reruns = (CheckedCase(builds, case, tests[0].limits) for case in further)
        return not any(any(DEFECTS[source.language.name](rerun)) for rerun in reruns)


def _checked_builds(problem: Problem, source: Source) -> CheckedBuilds:
    task = problem.task

    def build(variant: Source, checks: Checks) -> Build:
        if checks is Checks.NONE:
            return task.kept_or_built(variant)
        recipe = replace(task.recipe_for(variant), checks=checks)
        return replace(task, recipes={variant.language.name: recipe}).build(variant)

    return CheckedBuilds(source, build, task.policy, task.run_step)


def _failing_inputs(
    source: Source, results: Sequence[tuple[Test, TestResult]], example: Counterexample | None
) -> list[_Input]:
    """Those whose values the student may see come first. Only one that passes a limit is tried, as each is slow."""
    failed = [(test, result) for test, result in results if result.verdict.is_failure]
    if source.language.name in _RAISE_EXCEPTIONS:
        failed = [(test, result) for test, result in failed if result.verdict is Verdict.RUNTIME_ERROR]
    failed.sort(
        key=lambda each: (not each[0].sample, each[1].verdict is not Verdict.RUNTIME_ERROR, each[1].cpu_ms > 50)
    )
    slow = [each for each in failed if each[1].verdict.exceeded_a_limit]
    chosen = [each for each in failed if not each[1].verdict.exceeded_a_limit][:MAX_INPUTS] or slow[:1]
    inputs = [
        _Input(test.case(), test.limits, result.verdict, not test.sample, ANSWER in result.parts)
        for test, result in chosen
    ]
    if inputs and example and not example.secret and (case := example.case()):
        inputs.insert(0, replace(inputs[0], case=case, verdict=example.verdict, secret=False))
    return list(dict.fromkeys(inputs))


def _defects(builds: CheckedBuilds, failing: _Input) -> Iterator[Defect]:
    if failing.only_unclean:
        yield from filter(None, [memory_error(CheckedCase(builds, failing.case, failing.limits))])
        return
    cpu_ms = _ENDLESS_CPU_MS if failing.verdict is Verdict.TIME_LIMIT else MAX_CPU_MS
    rerun = CheckedCase(builds, failing.case, replace(failing.limits, cpu_ms=min(cpu_ms, failing.limits.cpu_ms)))
    yield from DEFECTS[builds.source.language.name](rerun)


def _is_beyond_the_input(found: Defect, case: Case) -> bool:
    """Then the array is hardly too small for what was read."""
    index = found.with_values.params.get("index") if found.code == "out_of_bounds" and found.with_values else None
    return isinstance(index, int) and index > max(_SHORT_ARRAY, len(case.stdin)) and bool(case.stdin)


def _with_a_remark(finding: Finding, remark: str) -> Finding:
    with_values = finding.with_values and say(remark, told=finding.with_values)
    return replace(finding, message=say(remark, told=finding.message), with_values=with_values)


def _is_beside_the_point(
    found: Defect, failing: _Input, builds: CheckedBuilds, passed: Sequence[Test], failed: Sequence[_Input]
) -> bool:
    """A hash wraps around on purpose, and then does so on passed tests too. In an endless loop any number does. And if
    the program also fails where no check fires, that other fault is the likely reason why a number grows."""
    if found.code in ("overflow", "division_by_zero") and failing.verdict.exceeded_a_limit:
        return True
    if found.code == "recursion":  # checks make each call larger, so they can fill a stack that was enough
        return not failing.verdict.exceeded_a_limit and failing.verdict is not Verdict.RUNTIME_ERROR
    if found.code != "overflow":
        return False
    if not all(any(_defects(builds, each)) for each in failed if each != failing):
        return True
    inputs = (_Input(test.case(), test.limits, Verdict.ACCEPTED, secret=True) for test in passed)
    return any(other.place == found.place for each in inputs for other in _defects(builds, each))
