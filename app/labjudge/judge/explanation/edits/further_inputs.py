"""The inputs on which an edit is tried: the small tests, and further ones that it cannot have been fitted to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from labjudge.checkers.checker import Checker
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.limits import KIB, Limits
from labjudge.domain.messages import Message
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.made_up.bolder import (
    with_another_ending,
    with_larger_numbers,
    with_longer_words,
    with_other_digits,
)
from labjudge.judge.explanation.made_up.inputs import made_up
from labjudge.judge.explanation.made_up.longer_lists import with_longer_lists
from labjudge.problems.calls.made_up import MadeUpCalls
from labjudge.problems.problem import Problem, Test

MIN_FURTHER = 15
MAX_FURTHER = 200
# In a dialogue each read waits for the judge, and an interactor is started anew for each run.
MAX_FURTHER_DIALOGUES = 50
# Otherwise a program that nearly always prints "no" would pass.
MIN_WITH_ANOTHER_ANSWER = 5
SMALL_BYTES = 64 * KIB
_MAX_SMALL_TESTS = 40
_MAX_TIMEOUTS = 2
# Unlike the reference's answers, what a validator says is not cached.
_MAX_VALIDATED = 100
_MAX_BOLDER = 20


@dataclass(frozen=True, slots=True)
class Trial:
    case: Case
    expected: Produced
    limits: Limits
    checker: Checker

    @property
    def size(self) -> int:
        files = (*self.case.files, *self.expected.files)
        return len(self.case.stdin) + len(self.expected.stdout) + sum(len(content) for _, content in files)


def trial_of(problem: Problem, test: Test) -> Trial:
    return Trial(test.case(), problem.answers.to(test), test.limits, test.checker)


def small_tests(problem: Problem, tests: Iterable[Test]) -> list[Trial]:
    """The smallest first."""
    small = (trial for test in tests if (trial := trial_of(problem, test)).size <= SMALL_BYTES)
    return sorted(islice(small, _MAX_SMALL_TESTS), key=lambda trial: trial.size)


def further_inputs(problem: Problem, model: Test) -> list[Trial]:
    """None at all if there are too few to prove anything. Each answer comes once before any comes again.

    A made-up input may be invalid. That can only cost a true finding: every input has a veto, and none is shown.
    """
    most = MAX_FURTHER_DIALOGUES if problem.task.policy.dialogue else MAX_FURTHER
    # In the problem's own order, so that all students get the same inputs and the answers come from the cache.
    tests = small_tests(problem, problem.tests)
    known = {trial.case for trial in tests}
    generated = islice(problem.inputs.fresh(), most) if problem.inputs else ()
    trials = list(_answered(problem, (case for case in generated if case not in known), model))
    if isinstance(problem.inputs, MadeUpCalls):
        longer = with_longer_lists(trial.case for trial in trials[::2])
        trials += _answered(problem, [case for case in longer if _may_be_valid(problem, case)], model)
    elif not _suffice(trials):
        known |= {trial.case for trial in trials}
        cases = (case for case in made_up([trial.case for trial in tests]) if case not in known)
        offered = islice(cases, min(most, _MAX_VALIDATED) if problem.validator else most - len(trials))
        trials += _answered(problem, (case for case in offered if _may_be_valid(problem, case)), model)
    if not _suffice(trials):
        return []
    by_answer: dict[Produced, list[Trial]] = {}
    for trial in _spread(trials):
        by_answer.setdefault(trial.expected, []).append(trial)
    return list(filter(None, chain.from_iterable(zip_longest(*by_answer.values()))))


def bolder_inputs(problem: Problem, model: Test, further: Sequence[Trial]) -> list[Trial]:
    """Longer words, other digits and larger numbers."""
    tests = [trial.case for trial in small_tests(problem, problem.tests)]
    longer = islice(with_longer_words([*tests, *(trial.case for trial in further)], tests), _MAX_BOLDER)
    offered = chain(longer, with_other_digits(tests), with_larger_numbers(tests))
    return list(_answered(problem, (case for case in offered if _may_be_valid(problem, case)), model))


def otherwise_ended(problem: Problem, model: Test) -> list[Trial]:
    """The tests with or without their last line end, where the reference minds no more than to pass it on."""
    tests = [trial for trial in small_tests(problem, problem.tests) if trial.case.stdin][:_MAX_BOLDER]
    answers = {with_another_ending(trial.case): trial.expected.stdout.removesuffix(b"\n") for trial in tests}
    trials = _answered(problem, answers, model)
    return [trial for trial in trials if trial.expected.stdout.removesuffix(b"\n") == answers[trial.case]]


def _spread(trials: Sequence[Trial]) -> list[Trial]:
    """A generator gives the smallest first, and a slow language gets only as far as the first few dozen."""
    return [trial for start in range(7) for trial in trials[start::7]]


def _suffice(trials: Sequence[Trial]) -> bool:
    commonest = max(Counter(trial.expected for trial in trials).values(), default=0)
    return len(trials) >= MIN_FURTHER and len(trials) - commonest >= MIN_WITH_ANOTHER_ANSWER


def _may_be_valid(problem: Problem, case: Case) -> bool:
    try:
        if problem.puzzle:
            problem.puzzle.validate(case)
    except Refusal:
        return False
    return problem.imported or not (problem.validator and problem.validator.objection(case, problem.tests[0].name))


def _answered(problem: Problem, cases: Iterable[Case], model: Test) -> Iterator[Trial]:
    """An input on which the reference or the checker fails is of no use."""
    timeouts, limits = 0, replace(model.limits, clean_memory=False)
    for case in cases:
        if timeouts >= _MAX_TIMEOUTS:
            return
        try:
            trial = Trial(case, problem.answers.solve(case), limits, model.checker)
            check = problem.task.check(case, trial.expected, trial.expected, model.checker)
        except JudgeFailure as failure:
            ending = failure.message.params.get("ending")
            timeouts += isinstance(ending, Message) and ending.code == "program.too_slow"
            continue
        if check.verdict is Verdict.ACCEPTED and trial.size <= SMALL_BYTES:
            yield trial
