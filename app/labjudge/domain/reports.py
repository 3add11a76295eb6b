"""What grading finds. These classes are stored as JSON, so a field is only ever added, with a default."""

from dataclasses import dataclass, field, replace

from labjudge.domain.cases import Case
from labjudge.domain.figures import Figure
from labjudge.domain.marks import Marks
from labjudge.domain.messages import Message
from labjudge.domain.text import Excerpt
from labjudge.domain.verdicts import Verdict

ONE_CHANGE = "one_change"
"""The code of a finding that names the line to change."""


@dataclass(frozen=True, slots=True)
class OutputFile:
    """A file that a program is to write. None stands for a file that was not written."""

    name: str
    expected: Excerpt | None
    actual: Excerpt | None
    marks: Marks | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that may reveal a test's input. Of a secret test, only staff see it."""

    args: tuple[str, ...] = ()
    input: Excerpt | None = None
    expected: Excerpt | None = None
    actual: Excerpt | None = None
    stderr: Excerpt | None = None
    detail: Message | None = None
    """Quotes the input, the answer or anything that the program printed."""
    figures: tuple[Figure, ...] = ()
    marks: Marks | None = None
    output_files: tuple[OutputFile, ...] = ()
    session: Excerpt | None = None
    """Where prompts are ignored: what a terminal would have shown. `actual` is then the output without the prompts."""
    dialogue: Excerpt | None = None
    """With an interactor, in place of `expected` and `actual`."""


@dataclass(frozen=True, slots=True)
class TestResult:
    name: str
    verdict: Verdict
    sample: bool = False
    cpu_ms: int = 0
    wall_ms: int = 0
    memory_kib: int = 0
    message: Message | None = None
    """Safe for anyone: counts, limits, a signal or an exit code, and no quotation."""
    evidence: Evidence | None = None
    """Kept for the first tests that failed."""
    staff_note: Message | None = None
    digest: str = ""
    """Of the normalised output; empty unless the program ran to its end."""
    slip: str | None = None
    """The code of a diagnosis that the checker read off this one output."""
    parts: tuple[str, ...] = ()
    """The named parts of the answer that were right."""
    points: float | None = None
    """What a scoring checker awarded."""


@dataclass(frozen=True, slots=True)
class GroupResult:
    name: str
    title: Message
    score: float
    max_score: float
    tests: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    code: str
    message: Message
    """Safe for anyone."""
    test: str | None = None
    """The test that it was read off, whose evidence illustrates it."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A place in the student's own source."""

    code: str
    file: str
    """As the student named it."""
    line: int
    message: Message
    """Safe for anyone: it holds no value that came from a test."""
    title: Message
    """The kind of mistake, such as an exception's type, without a line, a value or a name that the student chose.

    Students whose findings have one title make one mistake group, which is shown under it.
    """
    with_values: Message | None = None
    """Said in place of `message`, with the values at that moment."""
    secret: bool = False
    """Those values come from a secret test, so only staff see them."""
    staff_note: Message | None = None
    """Such as the edit that mends the line."""


@dataclass(frozen=True, slots=True)
class Counterexample:
    verdict: Verdict
    evidence: Evidence
    message: Message | None = None
    files: dict[str, Excerpt] = field(default_factory=dict)
    secret: bool = False
    """It is a secret test, or too near one, so only staff see it."""
    called: bool = False
    """Other code calls the student's, so running that alone on the input would show nothing."""

    def case(self) -> Case | None:
        """None if it is too large to be shown whole."""
        given = self.evidence.input
        if given is None or given.cut or any(file.cut for file in self.files.values()):
            return None
        files = tuple((name, file.text.encode()) for name, file in self.files.items())
        return Case(self.evidence.args, given.text.encode(), files)


@dataclass(frozen=True, slots=True)
class Explanation:
    diagnosis: Diagnosis | None = None
    counterexample: Counterexample | None = None
    failure: Message | None = None
    """Why the judge could not finish it. For staff."""
    findings: tuple[Finding, ...] = ()
    """The most telling first."""

    def without_line_to_change(self) -> "Explanation":
        return replace(self, findings=tuple(finding for finding in self.findings if finding.code != ONE_CHANGE))


@dataclass(frozen=True, slots=True)
class Report:
    problem: str
    problem_digest: str
    language: str
    verdict: Verdict
    score: float | None
    """None with `judge_error`, which is never a zero, and for a trial on the samples."""
    max_score: float
    compiler: str = ""
    compile_log: str = ""
    tests: tuple[TestResult, ...] = ()
    groups: tuple[GroupResult, ...] = ()
    remarks: tuple[Message, ...] = ()
    """Worth knowing, at no cost in points."""
    failure: Message | None = None
    """Why the verdict is `judge_error`. For staff."""
    samples_alone: tuple[TestResult, ...] = ()
    """The samples' results as a trial run gives them. Empty unless the secret tests made them read otherwise."""

    @property
    def first_failure(self) -> TestResult | None:
        return next((test for test in self.tests if test.verdict.is_failure), None)

    @property
    def needs_explanation(self) -> bool:
        failures = (test.verdict.is_explicable or test.verdict.exceeded_a_limit for test in self.tests)
        return self.verdict is not Verdict.JUDGE_ERROR and any(failures)
