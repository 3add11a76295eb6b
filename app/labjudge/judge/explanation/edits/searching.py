"""The search for one edit, and then for two, that make a program right."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from labjudge.domain.reports import Report
from labjudge.judge.explanation.edits.budget import Budget, Spent
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.further_inputs import Trial, further_inputs, small_tests
from labjudge.judge.explanation.edits.proving import Prover
from labjudge.judge.explanation.edits.sifting import Sieve
from labjudge.judge.explanation.edits.switching import Builder
from labjudge.languages.editing.sites import Rank
from labjudge.languages.editors import EDITORS
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem
from labjudge.problems.tasks.interaction import RecitedCheck

# What the further inputs may cost in a proof, and while sifting. A slow language gets fewer of them.
_PROVING_COST = 2000
_SIFTING_COST = 300
# On top of each run's own.
_INTERACTOR_COST = 10
_MAX_LEADS = 4


def mending_edits(problem: Problem, source: Source, report: Report, *, explained: bool) -> tuple[Edit, ...]:
    """None, one or two. The second is of the source as the first leaves it."""
    failed = {result.name for result in report.tests if result.verdict.is_failure}
    if not failed or not problem.answers.has_reference:
        return ()
    editor = EDITORS[source.language.name]
    if isinstance(problem.task.check_step, RecitedCheck):
        editor = replace(editor, run_cost=editor.run_cost + _INTERACTOR_COST)
    budget = Budget(editor.build_cost, reduced=explained)
    failed_first = sorted(problem.tests, key=lambda test: test.name not in failed)
    tests = small_tests(problem, failed_first)
    further = further_inputs(problem, failed_first[0])[: _PROVING_COST // editor.run_cost]
    if not further:
        return ()
    prover = Prover(problem, failed_first, further)
    builder = Builder(problem.task, editor, budget)
    may_loop = any(test.verdict.exceeded_a_limit for test in report.tests)
    sieve_of = partial(Sieve, builder, tests=tests, further=further, may_loop=may_loop)
    return _Search(sieve_of, prover, budget, further[: _SIFTING_COST // editor.run_cost]).mend(source)


class _Search:
    def __init__(
        self, sieve_of: Callable[[Source], Sieve], prover: Prover, budget: Budget, sifting: list[Trial]
    ) -> None:
        self._sieve_of, self._prover, self._budget = sieve_of, prover, budget
        self._sifting = sifting

    def mend(self, source: Source) -> tuple[Edit, ...]:
        sieve = self._sieve_of(source)
        if edit := self._proved_edit(sieve, source):
            return (edit,)
        budget = self._budget
        budget.renew()
        self._prover.expect_two_edits()
        try:
            twins = sieve.passing_twins(self._sifting)
            if twins and self._prover.proves(twins[1].applied_to(twins[0].applied_to(source))):
                return self._needed(source, *twins)
            leads = sieve.leads()[:_MAX_LEADS]
        except Spent:
            return ()
        for first in leads:
            # The best leads get the most.
            reserved = 0 if first is leads[-1] else budget.left // 2
            budget.left -= reserved
            edited = first.applied_to(source)
            if second := self._proved_edit(self._sieve_of(edited), edited):
                return self._needed(source, first, second)
            budget.left += reserved
        return ()

    def _needed(self, source: Source, first: Edit, second: Edit) -> tuple[Edit, ...]:
        """The budget for one edit may have ended before the second's turn. Then the first's line would be innocent."""
        alone = second.without(first)
        if alone and self._prover.proves(alone.applied_to(source)):
            return (alone,)
        # Two unusual edits are more often a way round the mistake, such as another variable in both places.
        return (first, second) if min(first.rank, second.rank) <= Rank.LIKELY else ()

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
