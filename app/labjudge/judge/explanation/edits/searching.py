"""The search for one edit, and then for two, that make a program right."""

from collections.abc import Sequence
from contextlib import closing, suppress

from labjudge.domain.reports import Report
from labjudge.judge.explanation.edits.budget import FOR_TWO_EDITS, Budget, Spent
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.further_inputs import Trial, further_inputs, small_tests
from labjudge.judge.explanation.edits.proving import Prover
from labjudge.judge.explanation.edits.sifting import Sieve
from labjudge.judge.explanation.edits.switching import Builder
from labjudge.languages.editors import EDITORS
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem

# What the further inputs may cost in a proof, and while sifting. A slow language gets fewer of them.
_PROVING_COST = 2000
_SIFTING_COST = 300
_MAX_LEADS = 4


def mending_edits(problem: Problem, source: Source, report: Report) -> tuple[Edit, ...]:
    """None, one or two. The second is of the source as the first leaves it."""
    failed = {result.name for result in report.tests if result.verdict.is_failure}
    if not failed or not problem.answers.has_reference:
        return ()
    editor, budget = EDITORS[source.language.name], Budget()
    failed_first = sorted(problem.tests, key=lambda test: test.name not in failed)
    tests = small_tests(problem, failed_first)
    further = further_inputs(problem, tests, failed_first[0], budget)[: _PROVING_COST // editor.run_cost]
    if not further:
        return ()
    prover = Prover(problem, failed_first, further, budget)
    return _Search(Builder(problem.task, editor, budget), prover, tests, further).mend(source)


class _Search:
    def __init__(self, builder: Builder, prover: Prover, tests: Sequence[Trial], further: Sequence[Trial]) -> None:
        self._builder, self._prover, self._tests, self._further = builder, prover, tests, further
        self._sifting = list(further[: _SIFTING_COST // builder.editor.run_cost])

    def mend(self, source: Source) -> tuple[Edit, ...]:
        sieve = Sieve(self._builder, source, self._tests, self._further)
        if edit := self._proved_edit(sieve, source):
            return (edit,)
        budget = self._builder.budget
        budget.left = FOR_TWO_EDITS
        try:
            leads = sieve.leads()[:_MAX_LEADS]
        except Spent:
            return ()
        for first in leads:
            # The best leads get the most.
            reserved = 0 if first is leads[-1] else budget.left // 2
            budget.left -= reserved
            edited = first.applied_to(source)
            if second := self._proved_edit(Sieve(self._builder, edited, self._tests, self._further), edited):
                alone = second.without(first)
                return (alone,) if alone and self._prover.proves(alone.applied_to(source)) else (first, second)
            budget.left += reserved
        return ()

    def _proved_edit(self, sieve: Sieve, source: Source) -> Edit | None:
        if self._prover.proofs_left <= 0:
            return None
        with suppress(Spent), closing(sieve.passing(self._sifting)) as passing:
            for edit in passing:
                if self._prover.proves(edit.applied_to(source)):
                    return edit
                if self._prover.proofs_left <= 0:
                    break
                self._sifting[:0] = self._prover.refutations[-1:]
        return None
