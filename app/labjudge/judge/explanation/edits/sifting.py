"""Tries each small edit of one source on small inputs, and keeps those that pass or come nearer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.edits.candidates import candidates, sites_of
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.further_inputs import Trial
from labjudge.judge.explanation.edits.literals import Wanted
from labjudge.judge.explanation.edits.switching import Builder, SwitchedProgram, Trace
from labjudge.languages.source import Source
from labjudge.problems.tasks.task import JudgedRun

# Edits in one build, in the budget that their runs take.
_BATCH_COST = 1000
_MIN_BATCH = 100
_MEASURED_TRIALS = 4
_COMPARED_BYTES = 200
# The budget's worth of steps after which a run with no edit counts as endless, and of those that any edit may take.
_ENDLESS_COST = 100
_FREE_COST = 2


@dataclass(frozen=True, slots=True)
class Lead:
    """An edit that does not mend the program, but may do so with a second."""

    edit: Edit
    nearness: tuple[float, ...]


class Sieve:
    def __init__(self, builder: Builder, source: Source, tests: Sequence[Trial], further: Sequence[Trial]) -> None:
        self._builder, self._source = builder, source
        self._sites = sites_of(source, builder.editor)
        self._tests, self._further = tests, further
        self._traces: dict[Trial, Trace] = {}
        self._order: list[Trial] = []
        self._outputs: Counter[bytes] = Counter()
        self.leads: list[Lead] = []

    def prepare(self) -> bool:
        """Runs the program as it is. False unless a further input shows its fault: only that can vouch for an edit."""
        if not self._sites:
            return False
        with self._builder.switched(self._source, self._sites) as program:
            if program is None:
                return False
            failed = list(islice(self._failing(program, self._tests), _MEASURED_TRIALS))
            failed_further = list(islice(self._failing(program, self._further), 1))
        passed = [trial for trial, trace in self._traces.items() if _is_accepted(trace.judged)]
        self._failed = failed + failed_further
        self._measured = [*self._failed, *passed[:1]][:_MEASURED_TRIALS]
        self._order = list(dict.fromkeys([*self._failed, *self._tests]))
        return bool(failed_further)

    def passing(self, further: Sequence[Trial]) -> Iterator[Edit]:
        """Those that pass the small tests and these inputs, which the caller may add to. Raises Spent."""
        editor = self._builder.editor
        traces = [self._traces[trial] for trial in self._failed]
        ended = [trace.judged for trace in traces if trace.judged.check.verdict.ran_to_its_end]
        wanted = Wanted.between((judged.execution.produced.stdout, judged.expected.stdout) for judged in ended)
        reached = frozenset.intersection(*(trace.reached for trace in traces))
        # One edit must lie on the way of every failing run. The first of two need not.
        edits = candidates(self._source, editor, self._sites, traces[0].reached, wanted)
        edits.sort(key=lambda edit: not edit.needs_own_build and edit.site not in reached and edit.rank > 1)
        size = max(_MIN_BATCH, _BATCH_COST // editor.run_cost)
        for batch in (edits[start : start + size] for start in range(0, len(edits), size)):
            switchable = [edit for edit in batch if not edit.needs_own_build]
            with self._builder.switched(self._source, self._sites, switchable) as program:
                for edit in batch:
                    if edit.needs_own_build:
                        passes = self._passes_in_own_build(edit, further)
                    else:
                        passes = program is not None and program.has(edit) and self._passes(program, edit, further)
                    if passes:
                        yield edit

    def _failing(self, program: SwitchedProgram, trials: Sequence[Trial]) -> Iterator[Trial]:
        for trial in trials:
            self._traces[trial] = program.trace(trial, _ENDLESS_COST * self._builder.editor.steps_per_cost)
            if not _is_accepted(self._traces[trial].judged):
                yield trial

    def _passes_in_own_build(self, edit: Edit, further: Sequence[Trial]) -> bool:
        edited = edit.applied_to(self._source)
        with self._builder.switched(edited, sites_of(edited, self._builder.editor), attempts=1) as program:
            return program is not None and self._passes(program, edit, further)

    def _passes(self, program: SwitchedProgram, edit: Edit, further: Sequence[Trial]) -> bool:
        runs: dict[Trial, JudgedRun] = {}

        def run(trial: Trial) -> JudgedRun:
            if trial not in runs:
                runs[trial] = program.judge(trial, None if edit.needs_own_build else edit, self._steps_for(trial))
            return runs[trial]

        failed = next((trial for trial in (*self._order, *further) if not _is_accepted(run(trial))), None)
        if failed is None:
            return True
        if failed not in self._order:
            self._order.insert(1, failed)
        first = self._measured[0]
        if _nearness(run(first)) > _nearness(self._traces[first].judged) and self._is_new(run(first)):
            nearness = tuple(_nearness(run(trial)) for trial in self._measured)
            if sum(nearness) > sum(_nearness(self._traces[trial].judged) for trial in self._measured):
                self.leads.append(Lead(edit, nearness))
        return False

    def _is_new(self, judged: JudgedRun) -> bool:
        """Many edits spoil an output in the same way."""
        self._outputs[judged.execution.produced.stdout] += 1
        return _is_accepted(judged) or self._outputs[judged.execution.produced.stdout] <= _MEASURED_TRIALS

    def _steps_for(self, trial: Trial) -> int:
        """Few on the first input, which stops most edits. An edit that passed it seldom loops."""
        per_cost = self._builder.editor.steps_per_cost
        if trial != self._order[0]:
            return _ENDLESS_COST * per_cost
        trace = self._traces[trial]
        own_steps = trace.steps if trace.judged.check.verdict.ran_to_its_end else 0
        return _FREE_COST * per_cost + 50 * trial.size + 16 * own_steps


def _is_accepted(judged: JudgedRun) -> bool:
    return judged.check.verdict is Verdict.ACCEPTED


def _nearness(judged: JudgedRun) -> float:
    """From 0 for a crash to 1 for the right answer."""
    if _is_accepted(judged) or not judged.check.verdict.ran_to_its_end:
        return float(_is_accepted(judged))
    printed, expected = (each.stdout[:_COMPARED_BYTES] for each in (judged.execution.produced, judged.expected))
    return 0.1 + 0.7 * SequenceMatcher(None, printed, expected, False).ratio()
