"""Small calls for the search for a counterexample, made up from the calls in a problem's tests."""

import ast
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB
from labjudge.domain.messages import Message
from labjudge.problems.calls.regularities import rule_of
from labjudge.problems.calls.shapes import Seen, UnlikeError, record
from labjudge.problems.calls.statements import parsed, unparsed
from labjudge.problems.problem import Answers, Test
from labjudge.problems.validation import Validator

SIZES = 6
CALLS_OF_A_SIZE = 12
MAX_CALLS = 200

_TRIES_OF_A_SIZE = 400
_LARGEST_TEST_BYTES = 256 * KIB

_Arguments = tuple[Any, ...]


class MadeUpCalls:
    """Each is like the tests' calls, is answered by the reference, and is in no secret test."""

    def __init__(self, tests: Sequence[Test], answers: Answers, validator: Validator | None) -> None:
        self._tests, self._answers, self._validator = tests, answers, validator
        self._refused: set[Case] = set()
        self._too_slow: set[str] = set()
        """Functions on which the reference ran out of time, as it would again."""

    def fresh(self) -> Iterator[Case]:
        for function, case in self._candidates:
            if case in self._refused or function in self._too_slow:
                continue
            if self._validator and self._validator.objection(case, self._tests[0].name):
                continue
            try:
                self._answers.solve(case)
            except JudgeFailure as failure:
                ending = failure.message.params.get("ending")
                if not isinstance(ending, Message):  # it was not the reference that failed
                    raise
                self._refused.add(case)
                if ending.code == "program.too_slow":
                    self._too_slow.add(function)
            else:
                yield case

    def smaller(self, case: Case) -> tuple[Case, ...]:
        """None: `fresh` has offered the smaller ones."""
        return ()

    def size(self, case: Case) -> tuple[int, ...]:
        return (len(b"".join(case.stdin.split())),)

    @cached_property
    def _candidates(self) -> list[tuple[str, Case]]:
        everywhere: defaultdict[tuple[str, int], list[_Arguments]] = defaultdict(list)
        in_samples: defaultdict[tuple[str, int], list[_Arguments]] = defaultdict(list)
        taken: set[str] = set()
        for test in self._tests:
            case = test.case()
            if len(case.stdin) > _LARGEST_TEST_BYTES:
                continue
            module = parsed(case.stdin)
            taken |= {_written(*call) for node in ast.walk(module) if (call := _call_of_literals(node))}
            for function, arguments in () if case.files or case.args else _independent_calls(module):
                everywhere[function, len(arguments)].append(arguments)
                in_samples[function, len(arguments)] += [arguments] * test.sample
        made = {
            _written(function, arguments): function
            for (function, count), calls in everywhere.items()
            for arguments in _made_up(Seen(calls, in_samples[function, count]))
        }
        texts = sorted(made.keys() - taken, key=lambda text: (len(text), text))[:MAX_CALLS]
        return [(made[text], Case(stdin=f"{text}\n".encode())) for text in texts]


def _made_up(seen: Seen) -> Iterator[_Arguments]:
    try:
        make = record(seen)
    except UnlikeError:
        return
    is_regular, chance = rule_of(seen.everywhere), random.Random(0)
    made: set[str] = set()
    for size in range(1, SIZES + 1):
        for _ in range(_TRIES_OF_A_SIZE):
            arguments = make(chance, size)
            if len(made) < size * CALLS_OF_A_SIZE and repr(arguments) not in made and is_regular(arguments):
                made.add(repr(arguments))
                yield arguments


def _independent_calls(module: ast.Module) -> list[tuple[str, _Arguments]]:
    """None of a test that does anything else, as its calls may depend on that."""
    calls = [_call_of_literals(each.value) if isinstance(each, ast.Expr) else None for each in module.body]
    return [call for call in calls if call] if all(calls) else []


def _call_of_literals(node: ast.AST) -> tuple[str, _Arguments] | None:
    match node:
        case ast.Call(func=ast.Name(id=function), args=[_, *_] as arguments, keywords=[]) if unparsed(node):
            try:
                return function, tuple(map(ast.literal_eval, arguments))
            except (ValueError, TypeError, OverflowError):
                return None
    return None


def _written(function: str, arguments: _Arguments) -> str:
    return f"{function}({', '.join(map(repr, arguments))})"
