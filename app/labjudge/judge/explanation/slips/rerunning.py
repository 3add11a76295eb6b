"""Outputs are not kept, so the failed tests are run again, each only when a rule gets as far as to ask for it."""

from collections.abc import Iterator, Sequence

from labjudge.checkers.extra_text import as_text, given_text
from labjudge.domain.cases import Produced
from labjudge.domain.reports import TestResult
from labjudge.judge.comparing import compared_texts, comparison, minds_extra_text
from labjudge.judge.explanation.slips.outputs import Output, Suite, Undecided
from labjudge.languages.running import Runner
from labjudge.problems.problem import Problem, Test
from labjudge.problems.tasks.writing import FILE_SLIPS

MAX_RERUN_MS = 30_000


def suite_of(problem: Problem, runner: Runner, results: Sequence[tuple[Test, TestResult]]) -> Suite | None:
    """None unless every failure is one of text. No output explains a crash or an exceeded limit."""
    failed = [(test, result) for test, result in results if result.verdict.is_failure]
    if not all(result.verdict.ran_to_its_end and comparison(problem.task, test.checker) for test, result in failed):
        return None
    if any(result.slip in FILE_SLIPS for _, result in failed):
        return None
    return Suite(
        outputs=_Reruns(problem, runner, failed),
        inputs=lambda: (given_text(test.case()) for test, _ in results),
        answers=lambda: (_answer_text(problem.answers.to(test)) for test, _ in results),
        ran=len(results),
        failed=len(failed),
        minds_extra_text=minds_extra_text(problem.task),
    )


def _answer_text(answer: Produced) -> str:
    return "\n".join(as_text(text) for text, _ in compared_texts(answer, answer))


class _Reruns:
    def __init__(self, problem: Problem, runner: Runner, failed: Sequence[tuple[Test, TestResult]]) -> None:
        self._problem, self._runner, self._failed = problem, runner, failed
        self._outputs: list[Output] = []
        self._spent_ms = 0

    def __iter__(self) -> Iterator[Output]:
        for at, (test, result) in enumerate(self._failed):
            if at == len(self._outputs):
                self._outputs.append(self._rerun(test, result))
            yield self._outputs[at]

    def _rerun(self, test: Test, result: TestResult) -> Output:
        self._spent_ms += result.cpu_ms
        task = self._problem.task
        accepts = comparison(task, test.checker)
        if self._spent_ms > MAX_RERUN_MS or accepts is None:
            raise Undecided
        judged = task.judge(self._runner, test.case(), self._problem.answers.to(test), test.limits, test.checker)
        if judged.check.digest != result.digest:  # it is not the output that was graded
            raise Undecided
        texts = compared_texts(judged.expected, judged.execution.produced)
        outputs = [Output(as_text(expected), as_text(actual), accepts) for expected, actual in texts]
        wrong = [output for output in outputs if not output.is_right] if outputs[1:] else outputs
        if len(wrong) != 1:  # the rules take one output of each test
            raise Undecided
        return wrong[0]
