"""Compares values as plain data. An output has one on each line, written as a Python literal."""

import ast
import hashlib
import math
import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.problems.calls.statements import first_value_of, parsed, shown_expressions, unparsed

ROUNDING = 1e-12
"""The relative difference that another order of additions may make."""

_QUOTED_CHARACTERS = 200
# Reading a literal takes about a hundred times its size in memory, so one far longer than the answer is left unread.
_LONGEST_RATIO, _ALWAYS_READ_BYTES = 10, 10_000
_UNREADABLE = object()
_NAN = object()


@dataclass(frozen=True, slots=True)
class Values:
    float_tolerance: float | None = None
    """Absolute or relative, where the answer is a float."""

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        wanted, given = _lines(expected), _lines(actual)
        if odd := next((line for line in wanted if line.startswith(b"<")), None):
            raise JudgeFailure("calls.answer_not_plain", value=_quoted(odd))
        # `3.0` is `3`.
        digest = hashlib.sha256(re.sub(rb"(?<=\d)\.0\b", b"", b"\n".join(given))).hexdigest()
        for at, (answer, value) in enumerate(zip_longest(wanted, given)):
            if answer is None or value is None:
                counts = say("calls.value_count", count=len(given), expected=len(wanted))
                return Check(Verdict.WRONG_ANSWER, digest, say("calls.wrong_value"), counts)
            if answer != value and not self._equal(_read(answer), _read(value, like=answer)):
                return replace(self._refusal(case, at, answer, value), digest=digest)
        return Check(Verdict.ACCEPTED, digest)

    def _equal(self, answer: object, value: object) -> bool:
        if _UNREADABLE in (answer, value):
            return False
        if isinstance(answer, bool) or isinstance(value, bool):
            return answer is value
        if isinstance(answer, float) and isinstance(value, int | float):
            return self._close(answer, value)
        if isinstance(answer, list | tuple) and isinstance(value, list | tuple):
            return type(answer) is type(value) and len(answer) == len(value) and all(map(self._equal, answer, value))
        if isinstance(answer, dict) and isinstance(value, dict):
            return answer.keys() == value.keys() and all(self._equal(answer[key], value[key]) for key in answer)
        return answer == value

    def _close(self, answer: float, value: float) -> bool:
        relative = self.float_tolerance or ROUNDING
        absolute = relative if self.float_tolerance or answer == 0 else 0
        try:
            return math.isclose(answer, value, rel_tol=relative, abs_tol=absolute)
        except OverflowError:
            return False

    def _refusal(self, case: Case, at: int, answer: bytes, value: bytes) -> Check:
        module = parsed(case.stdin)
        shown = shown_expressions(module)
        expression = shown[at] if at < len(shown) else None
        told = {"value": _quoted(value), "expected": _quoted(answer)}
        detail: Message = say("calls.numbered_value", number=at + 1, **told)
        if expression and (call := unparsed(expression)):
            detail = say("calls.gave", call=_quoted(call), **told)
        slip = self._slip(_read(answer), _read(value, like=answer))
        if isinstance(expression, ast.Name) and (first := first_value_of(module, expression.id)):
            unchanged = self._equal(_read(answer), _read(unparsed(first) or b""))
            slip = "changes_argument" if unchanged and isinstance(first, ast.List | ast.Dict | ast.Set) else None
        elif value.startswith(b"<"):
            slip = "not_plain_data"
        return Check(Verdict.WRONG_ANSWER, "", say(f"calls.{slip or 'wrong_value'}"), detail, slip=slip)

    def _slip(self, answer: object, value: object) -> str | None:
        if value is None:
            return "returns_none"
        if answer is None:
            return None
        if isinstance(value, str) and not isinstance(answer, str):
            return "returns_text" if self._equal(answer, _read(value.encode(errors="surrogatepass"))) else None
        if isinstance(answer, list | tuple) and isinstance(value, list | tuple):
            return "list_or_tuple" if self._equal(list(answer), list(value)) else None
        return None


def _lines(output: bytes) -> list[bytes]:
    return [line.strip() for line in output.split(b"\n") if line.strip()]


def _read(line: bytes, like: bytes | None = None) -> object:
    if like is not None and len(line) > _LONGEST_RATIO * len(like) + _ALWAYS_READ_BYTES:
        return _UNREADABLE
    try:
        match parsed(line).body:
            case [ast.Expr(value=expression)]:
                return _value(expression)
    except (JudgeFailure, ValueError, TypeError, OverflowError, RecursionError):
        pass
    return _UNREADABLE


def _value(node: ast.expr | None) -> object:
    """`ast.literal_eval`, but for the infinities, and sets within sets."""
    match node:
        case ast.List(elts=items):
            return list(map(_value, items))
        case ast.Tuple(elts=items):
            return tuple(map(_value, items))
        case ast.Set(elts=items):
            return frozenset(map(_value, items))
        case ast.Call(func=ast.Name(id="set"), args=[]):
            return frozenset()
        case ast.Dict(keys=keys, values=items):
            return dict(zip(map(_value, keys), map(_value, items), strict=True))
        case ast.Name(id="nan"):
            return _NAN
        case ast.Name(id="inf"):
            return math.inf
        case ast.UnaryOp(op=ast.USub(), operand=ast.Name(id="inf")):
            return -math.inf
        case None:
            raise ValueError("a dictionary is unpacked")
        case _:
            return ast.literal_eval(node)


def _quoted(text: bytes) -> str:
    shown = printable(text[: 4 * _QUOTED_CHARACTERS + 1])
    return shown[:_QUOTED_CHARACTERS] + "…" * (len(shown) > _QUOTED_CHARACTERS)
