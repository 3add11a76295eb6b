"""A report for a terminal: the verdict, what is wrong, the smallest input that shows it, and then the points."""

import shutil
import textwrap
from collections.abc import Iterator

import typer

from labjudge.cli.output.panels import Panel, figure_panel, marked_lines, side_by_side
from labjudge.cli.output.reproduce import reproducing_command
from labjudge.domain.marks import Marks
from labjudge.domain.messages import Lang, say
from labjudge.domain.reports import OutputFile
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import CounterexampleView, EvidenceView, FigureView, ReportView, TestView

_INDENT = "  "
_LINES_OF_A_STREAM = 16
_LINES_OF_A_TALK = 25  # a whole dialogue, as a report keeps it
_LINES_OF_A_LOG = 40
_COLOURS = {Verdict.ACCEPTED: "green", Verdict.JUDGE_ERROR: "yellow"}


def print_report(
    report: ReportView, lang: Lang, *, main_file: str = "program", all_tests: bool = False, headline: str = ""
) -> None:
    """`main_file` names the student's program in the command that reproduces a failure.

    `headline` stands in place of the verdict and the score.
    """
    print_verdict(report, lang, headline)
    print_details(report, lang, main_file=main_file, all_tests=all_tests)


def print_verdict(report: ReportView, lang: Lang, headline: str = "") -> None:
    """The first line, which needs no explanation and so need not wait for one."""
    typer.echo(headline or _Writer(report, lang).headline())


def print_details(report: ReportView, lang: Lang, *, main_file: str, all_tests: bool) -> None:
    if lines := list(_Writer(report, lang).details(main_file, all_tests)):
        typer.echo("\n".join(lines))


def _stands_for(example: CounterexampleView | None, test: TestView) -> bool:
    return example is not None and example.verdict.exceeded_a_limit == test.verdict.exceeded_a_limit


class _Writer:
    def __init__(self, report: ReportView, lang: Lang) -> None:
        self.report, self.width = report, max(40, min(shutil.get_terminal_size().columns, 120))
        self.lang: Lang = lang

    def details(self, main_file: str, all_tests: bool) -> Iterator[str]:
        report = self.report
        if report.failure:
            yield from self._paragraph("judge_failed", report.failure)
        if report.diagnosis:
            yield from self._paragraph("what_is_wrong", report.diagnosis.message)
        for finding in report.findings:
            yield from self._paragraph("finding", finding.message, file=finding.file, line=finding.line)
        if report.compile_log.strip() and report.verdict is not Verdict.ACCEPTED:
            yield from self._heading("compiler_says")
            yield from self._indented(self._start_of(report.compile_log, _LINES_OF_A_LOG))
        first = next((test for test in report.tests if test.verdict.is_failure), None)
        if first and not report.failure and not _stands_for(report.counterexample, first):
            yield from self._failed_test(first)
        if report.counterexample:
            yield from self._counterexample(report.counterexample, main_file)
        if report.groups and report.verdict is not Verdict.COMPILE_ERROR:
            yield from self._groups()
        if all_tests or not (report.groups or report.failure or report.verdict is Verdict.COMPILE_ERROR):
            yield from self._tests()
        for remark in report.remarks:
            yield from ("", *textwrap.wrap(printable(remark), self.width))

    def headline(self) -> str:
        report = self.report
        words = report.verdict.label.render(self.lang)
        if report.score is not None:
            words = self._say("headline", verdict=words, score=report.score, most=report.max_score)
        return typer.style(words, fg=_COLOURS.get(report.verdict, "red"), bold=True)

    def _counterexample(self, example: CounterexampleView, main_file: str) -> Iterator[str]:
        yield from self._paragraph("secret_example" if example.secret else "smallest_example", example.message)
        streams = {"input": example.input, "expected": example.expected, "actual": example.actual}
        if (example.output_files or example.dialogue or example.called) and not example.expected:
            streams = {name: text for name, text in streams.items() if text}
        yield from self._evidence(
            example.args, streams, example.stderr, example.figures, example.verdict, example.marks
        )
        yield from self._output_files(example.output_files)
        yield from self._talk(example)
        if command := reproducing_command(example, self.report.language, main_file):
            yield typer.style(self._say("reproduce"), bold=True)
            # Indenting would change a here-document.
            yield from (printable(f"{_INDENT if len(command) == 1 else ''}{line}") for line in command)

    def _failed_test(self, test: TestView) -> Iterator[str]:
        yield from self._paragraph("first_failure", test.message, name=test.name)
        if seen := test.evidence:
            shown = {"input": seen.input, "expected": seen.expected, "actual": seen.actual}
            streams = {name: stream.text for name, stream in shown.items() if stream}
            stderr = seen.stderr.text if seen.stderr else ""
            evidence = self._evidence(seen.args, streams, stderr, seen.figures, test.verdict, seen.marks)
            *lines, _ = (*evidence, *self._output_files(seen.output_files), *self._talk(seen))
            yield from lines

    def _evidence(
        self,
        args: tuple[str, ...],
        streams: dict[str, str],
        stderr: str,
        figures: tuple[FigureView, ...],
        verdict: Verdict,
        marks: Marks | None,
    ) -> Iterator[str]:
        """Ends with an empty line."""
        yield ""
        if args:
            yield from (*self._indented([self._say("arguments", words=" ".join(args))]), "")
        yield from self._indented(side_by_side([figure_panel(figure) for figure in figures], self.width - 2))
        # Marked drawings already show the difference; without them it must be read off the streams.
        crashed_silently = verdict is Verdict.RUNTIME_ERROR and not streams.get("actual")
        if verdict.exceeded_a_limit or crashed_silently or any(figure.marks for figure in figures):
            streams = {"input": streams.get("input", "")}
        if any(figure.of_input for figure in figures) or not streams.get("input"):
            streams = {name: text for name, text in streams.items() if name != "input"}
        panels = [self._stream(name, text, marks) for name, text in streams.items()]
        yield from self._indented(side_by_side(panels, self.width - 2))
        if marks and "actual" in streams:
            yield from self._indented([self._say("signs"), ""])
        if stderr.strip():
            yield from self._indented([self._say("stderr"), *self._start_of(stderr, _LINES_OF_A_STREAM), ""])

    def _output_files(self, files: tuple[OutputFile, ...]) -> Iterator[str]:
        for file in files:
            panels = []
            for side, content in (("expected", file.expected), ("actual", file.actual)):
                panel = self._stream(side, content.text if content else "", file.marks)
                lines = panel.lines if content else [say("writing.no_file").render(self.lang)]
                panels.append(Panel(say(f"writing.{side}_file", name=file.name).render(self.lang), lines))
            yield from self._indented(side_by_side(panels, self.width - 2))
        if any(file.marks for file in files):
            yield from self._indented([self._say("signs"), ""])

    def _talk(self, seen: EvidenceView | CounterexampleView) -> Iterator[str]:
        for name, shown in (("session", seen.session), ("dialogue", seen.dialogue)):
            if shown and shown.text:
                label = say(f"dialogues.{name}").render(self.lang)
                yield from self._indented([label, *self._start_of(shown.text, _LINES_OF_A_TALK), ""])

    def _stream(self, name: str, text: str, marks: Marks | None) -> Panel:
        if marks and text and name != "input":
            spans = marks.expected if name == "expected" else marks.actual
            return Panel(self._say(name), marked_lines(text, spans, _LINES_OF_A_STREAM))
        return Panel(self._say(name), self._start_of(text, _LINES_OF_A_STREAM))

    def _groups(self) -> Iterator[str]:
        yield from self._heading("points")
        verdicts = {test.name: test.verdict for test in self.report.tests}
        points = [self._say("share", score=group.score, most=group.max_score) for group in self.report.groups]
        for group, share in zip(self.report.groups, points, strict=True):
            failed = [verdicts[name] for name in group.tests if verdicts[name] is not Verdict.ACCEPTED]
            note = ""
            if group.score < group.max_score and failed:
                passed, verdict = len(group.tests) - len(failed), failed[0].label
                note = self._say("group_note", verdict=verdict, passed=passed, count=len(group.tests))
                note = f"({verdict.render(self.lang)})" if failed[0] is Verdict.NOT_RUN else note
            coloured = typer.style(share.rjust(max(map(len, points))), fg="red" if note else "green")
            yield f"{_INDENT}{coloured}  {printable(group.title)}  {note}".rstrip()

    def _tests(self) -> Iterator[str]:
        if self.report.tests:
            yield from self._heading("tests")
        longest = max((len(test.name) for test in self.report.tests), default=0)
        for test in self.report.tests:
            ran = test.verdict is not Verdict.NOT_RUN
            usage = f"{test.cpu_ms:>6} ms {test.memory_kib / 1024:>6.1f} MiB" if ran else ""
            yield printable(f"{_INDENT}{test.name:<{longest}} {usage:<20}  {test.verdict.label.render(self.lang)}")

    def _heading(self, key: str, **params: object) -> Iterator[str]:
        yield from ("", typer.style(printable(self._say(key, **params)), bold=True))

    def _paragraph(self, key: str, text: str, **params: object) -> Iterator[str]:
        yield from self._heading(key, **params)
        for line in text.splitlines():
            yield from self._indented(textwrap.wrap(line, self.width - len(_INDENT), break_on_hyphens=False))

    def _indented(self, lines: Iterator[str] | list[str]) -> Iterator[str]:
        return (printable(_INDENT + line).rstrip() for line in lines)

    def _start_of(self, text: str, most: int) -> list[str]:
        lines = [line if len(line) <= 200 else f"{line[:200]}…" for line in text.expandtabs().splitlines()]
        return [*lines[:most], "…"] if len(lines) > most else lines or [self._say("nothing")]

    def _say(self, key: str, **params: object) -> str:
        return say(f"terminal.{key}", **params).render(self.lang)
