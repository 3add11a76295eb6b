"""Tries each small edit of one source on small inputs, and keeps those that pass or come nearer."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from difflib import SequenceMatcher
from itertools import islice

from labjudge.domain.cases import Produced
from labjudge.domain.verdicts import Verdict
from labjudge.judge.comparing import compared_texts
from labjudge.judge.explanation.edits.candidates import candidates, sites_of, twins
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.further_inputs import Trial
from labjudge.judge.explanation.edits.literals import Wanted
from labjudge.judge.explanation.edits.switching import Builder, SwitchedProgram, Trace, ran_out_of_steps
from labjudge.languages.editing.sites import Rank
from labjudge.languages.source import Source
from labjudge.problems.tasks.task import JudgedRun

# The parts of what is left of the budget that go to the runs of one build's edits, to twins, and to comparing leads.
_BATCH_PART, _TWINS_PART, _LEADS_PART = 6, 7, 5
# In the budget's units: the steps after which a run counts as endless, and those that any edit may take.
_ENDLESS_COST = 60
_FREE_COST = 1
_MIN_BATCH = 100
_FAILED_TESTS = 3
_MEASURED_TRIALS = 8
_ALIKE_LEADS = 4
_LEADS_WITH_OWN_BUILD = 2
_COMPARED_BYTES = 200


class Sieve:
    def __init__(
        self, builder: Builder, source: Source, tests: Sequence[Trial], further: Sequence[Trial], *, may_loop: bool
    ) -> None:
        """Unless it `may_loop`, a run that takes too many steps is of a heavy input, which is left to the proof."""
        self._may_loop = may_loop
        self._heavy: set[Trial] = set()
        self._builder, self._editor, self._source = builder, builder.editor, source
        self._sites = sites_of(source, builder.editor)
        self._tests, self._further = tests, further
        self._traces: dict[Trial, Trace] = {}
        self._edits: list[Edit] = []
        self._failed: list[Trial] = []
        self._order: list[Trial] = []
        self._outputs: Counter[Produced] = Counter()
        self._prospects: dict[Edit, float] = {}

    def passing(self, further: Sequence[Trial]) -> Generator[Edit, None, None]:
        """Those that pass the small tests and these inputs, which the caller may add to. Raises Spent."""
        if not self._shows_its_fault():
            return
        edits = self._edits = self._candidates()
        size = max(_MIN_BATCH, self._builder.budget.left // _BATCH_PART // self._editor.run_cost)
        for start in range(0, len(edits), size):
            with closing(self._built(edits[start : start + size])) as built:
                yield from (edit for edit, program in built if self._passes(program, edit, further))

    def passing_twins(self, further: Sequence[Trial]) -> tuple[Edit, Edit] | None:
        """Either alone may bring the program no nearer, and so make no lead. Raises Spent."""
        affordable = twins(self._source, self._edits)[
            : self._builder.budget.left // _TWINS_PART // self._editor.build_cost
        ]
        pairs = {later.joined(earlier, self._source): (later, earlier) for later, earlier in affordable}
        with closing(self._built(list(pairs))) as built:
            passing = (pairs[both] for both, program in built if self._passes(program, both, further))
            found = next(passing, None)
        self._prospects = {edit: nearness for edit, nearness in self._prospects.items() if edit not in pairs}
        return found

    def leads(self) -> list[Edit]:
        """Of the edits that failed, those that may do with a second, the nearest to right first. Raises Spent."""
        if not self._prospects:
            return []
        prospects = sorted(self._prospects, key=lambda edit: -self._prospects[edit])
        dear = [edit for edit in prospects if edit.needs_own_build][_LEADS_WITH_OWN_BUILD:]
        affordable = [edit for edit in prospects if edit not in dear]
        trials = dict.fromkeys([*self._failed, *self._further])
        measured = [trial for trial in trials if trial not in self._heavy][:_MEASURED_TRIALS]
        by_outputs: dict[tuple[Produced, ...], tuple[float, Edit]] = {}
        count = self._builder.budget.left // _LEADS_PART // self._editor.run_cost // len(measured)
        with closing(self._built(affordable[: max(count, 1)])) as built:
            for edit, program in built:
                runs = [self._run(program, edit, trial) for trial in measured]
                by_outputs.setdefault(tuple(run.execution.produced for run in runs), (sum(map(_nearness, runs)), edit))
        return [edit for _, edit in sorted(by_outputs.values(), key=lambda lead: -lead[0])]

    def _shows_its_fault(self) -> bool:
        """Runs the program as it is. Unless it fails a further input too, those could not vouch for any edit."""
        if not self._sites:
            return False
        with self._builder.switched(self._source, self._sites) as program:
            if program is None:
                return False
            failed_tests = list(islice(self._failing(program, self._tests), _FAILED_TESTS))
            failed_further = list(islice(self._failing(program, self._further), 1))
        self._failed = failed_tests + failed_further
        self._order = list(dict.fromkeys([*self._failed, *self._tests]))
        return bool(failed_further)

    def _failing(self, program: SwitchedProgram, trials: Sequence[Trial]) -> Iterator[Trial]:
        for trial in trials:
            self._traces[trial] = program.trace(trial, _ENDLESS_COST * self._editor.steps_per_cost)
            if ran_out_of_steps(self._traces[trial].judged) and not self._may_loop:
                self._heavy.add(trial)
            elif not _is_accepted(self._traces[trial].judged):
                yield trial

    def _candidates(self) -> list[Edit]:
        traces = [self._traces[trial] for trial in self._failed]
        ended = [trace.judged for trace in traces if trace.judged.check.verdict.ran_to_its_end]
        wanted = Wanted.between(map(_output_and_answer, ended))
        return candidates(self._source, self._editor, self._sites, traces[0].reached, wanted)

    def _built(self, edits: Sequence[Edit]) -> Generator[tuple[Edit, SwitchedProgram], None, None]:
        """Each that compiles, in order, with a program that holds it."""
        switchable = [edit for edit in edits if not edit.needs_own_build]
        with self._builder.switched(self._source, self._sites, switchable) if switchable else nullcontext() as shared:
            for edit in edits:
                if edit.needs_own_build:
                    edited = edit.applied_to(self._source)
                    with self._builder.switched(edited, sites_of(edited, self._editor), attempts=1) as own:
                        if own:
                            yield edit, own
                elif shared and shared.has(edit):
                    yield edit, shared

    def _passes(self, program: SwitchedProgram, edit: Edit, further: Sequence[Trial]) -> bool:
        judged = self._run(program, edit, self._order[0])
        failed = self._first_failed(program, edit, further) if _is_accepted(judged) else self._order[0]
        if failed is None:
            return True
        if failed not in self._order:
            self._order.insert(1, failed)
        if self._is_a_prospect(edit, judged):
            self._prospects[edit] = _nearness(judged) + (failed not in self._tests)
        return False

    def _first_failed(self, program: SwitchedProgram, edit: Edit, further: Sequence[Trial]) -> Trial | None:
        for trial in dict.fromkeys((*self._order[1:], *further)):
            if trial in self._heavy or _is_accepted(judged := self._run(program, edit, trial)):
                continue
            may_be_heavy = self._heavy and trial not in self._traces
            if not (may_be_heavy and ran_out_of_steps(judged)):
                return trial
            self._heavy.add(trial)
        return None

    def _is_a_prospect(self, edit: Edit, judged: JudgedRun) -> bool:
        """Many edits spoil the first input's output in the same way, and a few of them will do."""
        before, produced = self._traces[self._order[0]].judged, judged.execution.produced
        if not judged.check.verdict.ran_to_its_end or produced == before.execution.produced:
            return False
        self._outputs[produced] += 1
        is_promising = _nearness(judged) > _nearness(before) or edit.rank is Rank.COMMON
        return _is_accepted(judged) or (is_promising and self._outputs[produced] <= _ALIKE_LEADS)

    def _run(self, program: SwitchedProgram, edit: Edit, trial: Trial) -> JudgedRun:
        """It may take about as many steps as the unedited program, or as the input and the answer suggest."""
        per_cost, trace = self._editor.steps_per_cost, self._traces.get(trial)
        steps = _ENDLESS_COST * per_cost
        if trace and trace.judged.check.verdict.ran_to_its_end:
            steps = _FREE_COST * per_cost + 50 * trial.size + 16 * trace.steps
        elif trace:
            steps = 4 * _FREE_COST * per_cost + 50 * trial.size
        return program.judge(trial, None if edit.needs_own_build else edit, steps)


def _is_accepted(judged: JudgedRun) -> bool:
    return judged.check.verdict is Verdict.ACCEPTED


def _output_and_answer(judged: JudgedRun) -> tuple[bytes, bytes]:
    """Output files count too."""
    answers, outputs = zip(*compared_texts(judged.expected, judged.execution.produced), strict=True)
    return b"\n".join(outputs), b"\n".join(answers)


def _nearness(judged: JudgedRun) -> float:
    """From 0 for a crash to 1 for the right answer."""
    if _is_accepted(judged) or not judged.check.verdict.ran_to_its_end:
        return float(_is_accepted(judged))
    printed, expected = (text[:_COMPARED_BYTES] for text in _output_and_answer(judged))
    return 0.1 + 0.7 * SequenceMatcher(None, printed, expected, False).ratio()
