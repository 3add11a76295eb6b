"""Many edits in one build, of which each run chooses one.

Such a program also counts its steps, so an edit that loops for ever is stopped soon, and alike on any machine.
It only sifts: what is told to a student was proved on the plainly edited source.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.edits.budget import Budget
from labjudge.judge.explanation.edits.candidates import PlacedSite
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.further_inputs import Trial
from labjudge.languages.editing.sites import Editor, Role, Site
from labjudge.languages.language import Program
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.tasks.task import JudgedRun, Task

_MAX_ATTEMPTS = 5
_MAX_CPU_MS = 1000
_OUT_OF_STEPS = 99
_MARK = "\0"


@dataclass(frozen=True, slots=True)
class Trace:
    """Of a run with no edit."""

    judged: JudgedRun
    reached: frozenset[Site]
    steps: int
    """At least half of them."""


def ran_out_of_steps(judged: JudgedRun) -> bool:
    return judged.execution.run.facts.exit_code == _OUT_OF_STEPS


class SwitchedProgram:
    def __init__(self, builder: "Builder", runner: Runner, layout: "_Layout") -> None:
        self._builder, self._runner, self._layout = builder, runner, layout

    def has(self, edit: Edit) -> bool:
        """Not if the compiler refused it."""
        return edit in self._layout.choices

    def trace(self, trial: Trial, steps: int) -> Trace:
        judged = self.judge(trial, None, steps)
        facts = judged.execution.run.facts
        said = facts.stderr + facts.stderr_end
        numbers = {int(number) for number in re.findall(rb"@site (\d{1,9})\n", said)}
        reached = frozenset(site for site, number in self._layout.numbers.items() if number in numbers)
        return Trace(judged, reached, max(map(int, re.findall(rb"@steps (\d{1,12})\n", said)), default=0))

    def judge(self, trial: Trial, edit: Edit | None, steps: int) -> JudgedRun:
        builder = self._builder
        builder.budget.charge(builder.editor.run_cost)
        site, variant = self._layout.choices[edit] if edit else (0, 0)
        settings = {"LABJUDGE_SITE": site, "LABJUDGE_VARIANT": variant, "LABJUDGE_STEPS": steps}
        self._runner.environment = {name: str(value) for name, value in settings.items()}
        output_bytes = min(trial.limits.output_bytes, 8 * trial.size + 4096)
        cpu_ms = min(trial.limits.cpu_ms, _MAX_CPU_MS)
        limits = replace(trial.limits, cpu_ms=cpu_ms, output_bytes=output_bytes, clean_memory=False)
        judged = builder.task.judge(self._runner, trial.case, trial.expected, limits, trial.checker)
        if judged.check.verdict in (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT):
            builder.budget.left -= _MAX_CPU_MS
        elif ran_out_of_steps(judged):
            builder.budget.left -= steps // builder.editor.steps_per_cost
        return judged


@dataclass(frozen=True, slots=True)
class Builder:
    task: Task
    editor: Editor
    budget: Budget

    @contextmanager
    def switched(
        self, source: Source, sites: Sequence[PlacedSite], edits: Sequence[Edit] = (), *, attempts: int = _MAX_ATTEMPTS
    ) -> Iterator[SwitchedProgram | None]:
        if built := self._build(source, sites, edits, attempts):
            program, layout = built
            with self.task.runner(program) as runner:
                yield SwitchedProgram(self, runner, layout)
        else:
            yield None

    def _build(
        self, source: Source, sites: Sequence[PlacedSite], edits: Sequence[Edit], attempts: int
    ) -> "tuple[Program, _Layout] | None":
        """What the compiler refuses is left out, and the rest is built again."""
        for attempt in range(attempts):
            self.budget.charge(self.editor.build_cost + len(edits) // 2)
            layout = _Layout(source, self.editor, sites, edits)
            build = self.task.build(layout.source)
            if build.program:
                return build.program, layout
            errors = [(found["file"], int(found["line"])) for found in re.finditer(self.editor.error_line, build.log)]
            refused = {layout.culprit(file, line) for file, line in errors} - {None}
            if not refused:
                break
            # A compiler names only so many errors, so where it goes on refusing, a site loses all its edits.
            failures = Counter(edit.site for edit in refused if isinstance(edit, Edit))
            hopeless = refused | {site for site, count in failures.items() if attempt >= 2 or count >= 8}
            sites = [(file, site) for file, site in sites if site not in refused]
            edits = [edit for edit in edits if edit not in hopeless and edit.site not in hopeless]
        return None


class _Layout:
    """The source with a switch at each site, and each variant on lines of its own."""

    def __init__(self, source: Source, editor: Editor, sites: Sequence[PlacedSite], edits: Sequence[Edit]) -> None:
        self._original, self._editor = source, editor
        self._edits: dict[Site, list[Edit]] = {}
        for edit in edits:
            self._edits.setdefault(edit.site, []).append(edit)
        self.numbers: dict[Site, int] = {}
        self.choices: dict[Edit, tuple[int, int]] = {}
        self._first_lines: dict[str, list[tuple[int, Edit | Site]]] = {}
        by_file: dict[str, list[Site]] = {}
        for file, site in sites:
            if site.role is not Role.FIXED:
                by_file.setdefault(file, []).append(site)
        files = {file: self._switched(file, its, at) for at, (file, its) in enumerate(by_file.items())}
        self.source = replace(source, files=source.files | files)

    def culprit(self, file: str, line: int) -> Edit | Site | None:
        """An error between sites is laid to the one before it."""
        return next((owner for first, owner in reversed(self._first_lines.get(file, [])) if first <= line), None)

    def _switched(self, file: str, sites: Sequence[Site], file_number: int) -> str:
        text, done = self._original.files[file].replace(_MARK, " "), 0
        pieces: list[str] = []
        owners: list[Edit | Site] = []
        for site in sorted(sites, key=lambda site: (site.start, site.end)):
            number = self.numbers[site] = len(self.numbers) + 1
            edits = self._edits.get(site, [])
            self.choices |= {edit: (number, variant) for variant, edit in enumerate(edits, 1)}
            switch = self._editor.switch(text, site, number, [edit.variant(self._original) for edit in edits])
            pieces += [
                text[done : site.start],
                f"\n{_MARK}".join([_MARK + switch.opening, *switch.variants, switch.closing]),
            ]
            owners += [site, *edits, site]
            done = site.end
        whole = self._editor.with_support("".join(pieces) + text[done:])
        line, first_lines = 1, self._first_lines.setdefault(file, [])
        for before, owner in zip(whole.split(_MARK), owners, strict=False):
            line += before.count("\n")
            first_lines.append((line, owner))
        # Each file has support of its own, as files may include each other or lie in different packages.
        return whole.replace(_MARK, "").replace("labjudge_", f"labjudge{file_number}_")
