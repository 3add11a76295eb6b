"""A report as one reader may see it, in that reader's language. `view` is the only place where a report is cut.

These classes are the public JSON of `labjudge grade --json` and of the API.
"""

from dataclasses import dataclass
from enum import StrEnum

from labjudge.domain.figures import Figure, Shape
from labjudge.domain.marks import Marks
from labjudge.domain.messages import Lang, Message, say
from labjudge.domain.reports import Counterexample, Evidence, Explanation, Finding, OutputFile, Report, TestResult
from labjudge.domain.text import Excerpt
from labjudge.domain.verdicts import Verdict


class Feedback(StrEnum):
    """How much a reader is told. An assignment gives its students one of the first three."""

    SCORE = "score"
    """The verdict, the score and the compile log."""
    TESTS = "tests"
    """Also each group and test, with the evidence of samples."""
    FULL = "full"
    """Also the diagnosis, the findings and a generated counterexample."""
    STAFF = "staff"
    """Everything."""


@dataclass(frozen=True, slots=True)
class FigureView:
    caption: str
    rows: tuple[str, ...]
    shapes: dict[str, Shape]
    marks: tuple[tuple[int, int], ...]
    of_input: bool = False


@dataclass(frozen=True, slots=True)
class EvidenceView:
    args: tuple[str, ...]
    input: Excerpt | None
    expected: Excerpt | None
    actual: Excerpt | None
    stderr: Excerpt | None
    figures: tuple[FigureView, ...]
    marks: Marks | None = None
    output_files: tuple[OutputFile, ...] = ()
    session: Excerpt | None = None
    dialogue: Excerpt | None = None


@dataclass(frozen=True, slots=True)
class TestView:
    name: str
    verdict: Verdict
    sample: bool
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    message: str
    evidence: EvidenceView | None


@dataclass(frozen=True, slots=True)
class GroupView:
    name: str
    title: str
    score: float
    max_score: float
    tests: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DiagnosisView:
    code: str
    message: str
    test: str | None


@dataclass(frozen=True, slots=True)
class FindingView:
    code: str
    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class CounterexampleView:
    args: tuple[str, ...]
    input: str
    expected: str
    actual: str
    stderr: str
    files: dict[str, str]
    cut: dict[str, int]
    """For each of input, expected, actual, stderr and files/NAME that shows only its start, the whole size in bytes."""
    verdict: Verdict
    message: str
    figures: tuple[FigureView, ...]
    secret: bool
    marks: Marks | None = None
    output_files: tuple[OutputFile, ...] = ()
    session: Excerpt | None = None
    dialogue: Excerpt | None = None
    called: bool = False
    """The student's code is no program of its own: the problem's code or tests call it."""


@dataclass(frozen=True, slots=True)
class ReportView:
    problem: str
    problem_digest: str
    language: str
    compiler: str
    verdict: Verdict
    score: float | None
    max_score: float
    compile_log: str
    groups: tuple[GroupView, ...]
    tests: tuple[TestView, ...]
    diagnosis: DiagnosisView | None
    counterexample: CounterexampleView | None
    remarks: tuple[str, ...]
    failure: str | None
    """Why the verdict is `judge_error`, or why the explanation is incomplete; staff only."""
    findings: tuple[FindingView, ...] = ()


def view(report: Report, explanation: Explanation | None, feedback: Feedback, lang: Lang) -> ReportView:
    staff = feedback is Feedback.STAFF
    itemised = feedback is not Feedback.SCORE
    failure = report.failure or (explanation.failure if explanation else None)
    if explanation is None or feedback in (Feedback.SCORE, Feedback.TESTS):
        explanation = Explanation()
    found, example = explanation.diagnosis, explanation.counterexample
    tests = tuple(_test(test, staff, lang) for test in report.tests if itemised)
    diagnosis = None
    if found:
        quoted = [test for test in report.tests if test.name == found.test and (staff or test.sample)]
        detail = quoted[0].evidence.detail if quoted and quoted[0].evidence else None
        # The counterexample beside it has other numbers, so say where these come from.
        detail = detail and say("verdict.on_test", test=found.test, detail=detail)
        diagnosis = DiagnosisView(found.code, _words(lang, found.message, detail), found.test)
    return ReportView(
        problem=report.problem,
        problem_digest=report.problem_digest,
        language=report.language,
        compiler=report.compiler,
        verdict=report.verdict,
        score=report.score,
        max_score=report.max_score,
        compile_log=report.compile_log,
        groups=tuple(
            GroupView(group.name, group.title.render(lang), group.score, group.max_score, group.tests)
            for group in report.groups
            if itemised
        ),
        tests=tests,
        diagnosis=diagnosis,
        counterexample=_counterexample(example, lang) if example and (staff or not example.secret) else None,
        remarks=tuple(remark.render(lang) for remark in report.remarks if itemised),
        failure=failure.render(lang) if staff and failure else None,
        findings=tuple(_finding(finding, staff, lang) for finding in explanation.findings),
    )


def _words(lang: Lang, *messages: Message | None) -> str:
    return " ".join(message.render(lang) for message in messages if message)


def _finding(found: Finding, staff: bool, lang: Lang) -> FindingView:
    with_values = found.with_values if staff or not found.secret else None
    message = _words(lang, with_values or found.message, found.staff_note if staff else None)
    return FindingView(found.code, found.file, found.line, message)


def _figures(figures: tuple[Figure, ...], lang: Lang) -> tuple[FigureView, ...]:
    return tuple(
        FigureView(each.caption.render(lang), each.rows, each.shapes, each.marks, each.of_input) for each in figures
    )


def _evidence(seen: Evidence, lang: Lang) -> EvidenceView:
    figures = _figures(seen.figures, lang)
    return EvidenceView(
        seen.args,
        seen.input,
        seen.expected,
        seen.actual,
        seen.stderr,
        figures,
        seen.marks,
        seen.output_files,
        seen.session,
        seen.dialogue,
    )


def _test(test: TestResult, staff: bool, lang: Lang) -> TestView:
    seen = test.evidence if staff or test.sample else None
    message = _words(lang, test.message, seen.detail if seen else None, test.staff_note if staff else None)
    evidence = _evidence(seen, lang) if seen else None
    return TestView(test.name, test.verdict, test.sample, test.cpu_ms, test.wall_ms, test.memory_kib, message, evidence)


def _counterexample(example: Counterexample, lang: Lang) -> CounterexampleView:
    seen = example.evidence
    streams = {"input": seen.input, "expected": seen.expected, "actual": seen.actual, "stderr": seen.stderr}
    streams |= {f"files/{name}": content for name, content in example.files.items()}
    text = {name: stream.text if stream else "" for name, stream in streams.items()}
    return CounterexampleView(
        args=seen.args,
        input=text["input"],
        expected=text["expected"],
        actual=text["actual"],
        stderr=text["stderr"],
        files={name: content.text for name, content in example.files.items()},
        cut={name: stream.size for name, stream in streams.items() if stream and stream.cut},
        verdict=example.verdict,
        message=_words(lang, example.message, seen.detail),
        figures=_figures(seen.figures, lang),
        secret=example.secret,
        called=example.called,
        marks=seen.marks,
        output_files=seen.output_files,
        session=seen.session,
        dialogue=seen.dialogue,
    )
