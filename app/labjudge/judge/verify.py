"""Proves that a problem is fit to grade with: its tests have answers, and its solutions get their verdicts."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.messages import LANGS, Message, say
from labjudge.domain.reports import TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.search import MAX_OFFERED
from labjudge.judge.explanation.shrinking.cases import NONSENSE
from labjudge.judge.faults import describe
from labjudge.judge.score import score
from labjudge.judge.verify_solution import HEADROOM, VerifiedSolution, verify_solution
from labjudge.problems.native.generator import Generator
from labjudge.problems.problem import Problem, Test
from labjudge.problems.secrecy import SecretInputs
from labjudge.problems.tasks.writing import CompareFiles

__all__ = ["Verification", "VerifiedSolution", "verify"]

MAX_FINDINGS = 20

_QUOTED_BYTES = 100
_NONSENSE = (b"", b"?! not an answer\n", b"\xff\xfe\x00\n")


@dataclass(frozen=True, slots=True)
class Verification:
    ok: bool
    findings: tuple[Message, ...] = ()
    """Each is a reason to refuse the problem."""
    notes: tuple[Message, ...] = ()
    """Worth knowing, and no such reason."""
    solutions: tuple[VerifiedSolution, ...] = ()


@dataclass(slots=True)
class _Record:
    problem: Problem
    findings: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    @contextlib.contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            self.findings.append(describe(fault))


def verify(problem: Problem, progress: Callable[[int, int], None] | None = None) -> Verification:
    """Raises nothing for a broken problem. `progress` is told how many steps of how many are done."""
    record = _Record(problem, notes=list(problem.notes))
    report = progress or (lambda done, total: None)
    steps, solutions = len(problem.solutions) + 1, []
    try:
        report(0, steps)
        for check in _CHECKS:
            # One cause, such as a reference that does not compile, would be reported by each step and solution.
            if not record.findings:
                with record.step():
                    check(record)
        for done, solution in enumerate(problem.solutions if not record.findings else (), 1):
            report(done, steps)
            with record.step():
                verified, findings, notes = verify_solution(problem, solution)
                solutions.append(verified)
                record.findings += findings
                record.notes += notes
        report(steps, steps)
    finally:
        problem.close()
    if not record.findings and all(verified.verdict is not Verdict.ACCEPTED for verified in solutions):
        record.notes.append(say("verify.nothing_accepted"))
    record.notes += problem.code_page_notes()
    return Verification(
        not record.findings, tuple(record.findings[:MAX_FINDINGS]), tuple(record.notes), tuple(solutions)
    )


def _check_validity(record: _Record) -> None:
    """A package's validators may be in a language that labjudge lacks, and its own judge has passed its tests."""
    problem, validator = record.problem, record.problem.validator
    if not validator:
        return
    try:
        objections = [(test.name, validator.objection(test.case(), test.name)) for test in problem.tests]
    except JudgeFailure as failure:
        if not problem.imported:
            raise
        record.notes.append(say("validation.unusable", reason=failure.message))
        return
    invalid = [say("verify.invalid_test", test=name, reason=reason) for name, reason in objections if reason]
    (record.notes if problem.imported else record.findings).extend(invalid[:MAX_FINDINGS])
    first = problem.tests[0]
    case, nonsense = first.case(), NONSENSE.encode()
    files = tuple((name, nonsense) for name, _ in case.files)
    if case.stdin and not validator.objection(Case(case.args, nonsense, files), first.name):
        record.notes.append(say("validation.accepts_nonsense"))


def _check_tests(record: _Record) -> None:
    problem = record.problem
    for test in problem.tests:
        if problem.puzzle:
            try:
                problem.puzzle.validate(test.case())
            except Refusal as refusal:
                record.findings.append(say("verify.invalid_test", test=test.name, reason=refusal.message))
                continue
        size = len(problem.answers.to(test).stdout)
        if size * HEADROOM > test.limits.output_bytes and not problem.imported:
            record.findings.append(
                say("verify.answer_near_limit", test=test.name, size=size, limit=test.limits.output_bytes)
            )
    if unended := [test.name for test in problem.tests if _lacks_line_end(test.case().stdin)]:
        record.notes.append(say("verify.no_line_end", test=unended[0], count=len(unended)))
    if not (problem.has_sample_dialogues or any(test.sample for test in problem.tests)):
        record.notes.append(say("verify.no_sample"))


def _lacks_line_end(stdin: bytes) -> bool:
    """Often an editor's doing, but it may be meant, so the input is left as it is."""
    return bool(stdin) and not stdin.endswith(b"\n") and b"\0" not in stdin


def _check_output_files(record: _Record) -> None:
    problem = record.problem
    step, quota = problem.task.check_step, problem.task.policy.quota
    if not (isinstance(step, CompareFiles) and quota):
        return
    sizes = [
        (test.name, name, len(content)) for test in problem.tests for name, content in problem.answers.to(test).files
    ]
    written = {name for _, name, _ in sizes}
    record.findings += [say("writing.never_written", name=name) for name in step.names if name not in written]
    record.findings += [
        say("writing.near_limit", test=test, name=name, size=size, limit=quota.file_bytes)
        for test, name, size in sizes
        if size * HEADROOM > quota.file_bytes
    ]


def _check_checker(record: _Record) -> None:
    """Students print anything. A checker that cannot bear it would give them `judge_error` in place of a verdict."""
    problem = record.problem
    test = problem.tests[0]
    answer = problem.answers.to(test)
    if not any(Verdict.ACCEPTED in solution.verdicts for solution in problem.solutions):
        # An accepted solution would show whether it works at all. The verdict is no guide: an `.ans` may be any data.
        problem.task.check(test.case(), answer, answer, test.checker)
    nonsense = [output for output in _NONSENSE if output.strip() != answer.stdout.strip()]
    verdicts = [_check_of(record, test, answer, output).verdict for output in nonsense]
    if all(verdict is Verdict.ACCEPTED for verdict in verdicts):
        record.notes.append(say("verify.accepts_nonsense", test=test.name))


def _check_of(record: _Record, test: Test, answer: Produced, output: bytes) -> Check:
    files = tuple((name, output) for name, _ in answer.files)
    try:
        return record.problem.task.check(test.case(), answer, Produced(output, files), test.checker)
    except JudgeFailure as failure:
        if failure.message.code not in ("program.checker_failed", "dialogues.interactor_failed"):
            raise
        if not any(each.code == "verify.checker_fragile" for each in record.notes):
            record.notes.append(say("verify.checker_fragile", output=repr(output)[1:], reason=failure.message))
        return Check(Verdict.JUDGE_ERROR, digest="")


def _check_silence(record: _Record) -> None:
    """A reference that writes its answer to a file prints nothing, and then so may anybody."""
    problem, results = record.problem, []
    for test in problem.tests:
        check = _check_of(record, test, problem.answers.to(test), b"")
        results.append(TestResult(test.name, check.verdict, parts=check.parts, points=check.points))
    if all(result.verdict is Verdict.ACCEPTED for result in results):
        record.findings.append(say("verify.silence_passes"))
        return
    _, groups = score(problem, results)
    record.notes += [say("verify.silence_scores", group=each.name, points=each.score) for each in groups if each.score]


def _check_generator(record: _Record) -> None:
    problem = record.problem
    if isinstance(problem.inputs, Generator):
        for case in problem.inputs.fresh():
            if problem.puzzle:
                problem.puzzle.validate(case)
            if problem.validator and (reason := problem.validator.objection(case, problem.tests[0].name)):
                shown = repr(excerpt(case.stdin, _QUOTED_BYTES).text)
                record.findings.append(say("validation.generated_invalid", input=shown, reason=reason))
                return
            problem.answers.solve(case)
        if not problem.inputs.is_repeatable():
            record.findings.append(say("verify.generator_varies"))


def _check_secrecy(record: _Record) -> None:
    problem = record.problem
    if not problem.inputs:
        return
    secret = SecretInputs(problem.tests)
    generated = set(islice(problem.inputs.fresh(), MAX_OFFERED))
    if count := sum(case in secret for case in generated):
        code = "verify.secrets_shown" if problem.show_generated_secrets else "verify.secrets_passed_over"
        record.notes.append(say(code, count=count, total=len(generated)))


def _check_statement(record: _Record) -> None:
    if not all([record.problem.statement(lang) for lang in LANGS]):  # noqa: C419  (each language may have a mistake)
        record.notes.append(say("verify.no_statement"))


_CHECKS = (
    _check_validity,
    _check_tests,
    _check_output_files,
    _check_checker,
    _check_silence,
    _check_generator,
    _check_secrecy,
    _check_statement,
)
