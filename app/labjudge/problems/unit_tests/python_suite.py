"""Finds the tests of a Python file by pytest's and unittest's own rules of naming."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate

from labjudge.domain.errors import Refusal
from labjudge.problems.unit_tests.suite import Suite, UnitTest

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_DISABLING = re.compile(r"(skip|xfail|expectedFailure)\b")
_FIXTURE = re.compile(r"fixture\b")


def read_python_suite(file: str, text: str, *, has_conftest: bool) -> Suite:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = str(error).replace("<unknown>, ", "")[:200]
        raise Refusal("unit_tests.not_python", file=file, reason=reason) from error
    reader = _Reader(text, module)
    found = list(reader.tests_in(module.body, (), disabled=False))
    needs_pytest = has_conftest or re.search(r"(?m)^[ \t]*(import|from)\s+pytest\b", text)
    all_test_cases = all(reader.is_test_case(test.name.rpartition(".")[0]) for test, _ in found)
    return Suite(
        "unittest" if all_test_cases and not needs_pytest else "pytest",
        file,
        text,
        tuple(test for test, disabled in found if not disabled),
        tuple(test for test, disabled in found if disabled),
    )


class _Reader:
    def __init__(self, text: str, module: ast.Module) -> None:
        self._text, self._lines = text, text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._classes = {each.name: each for each in module.body if isinstance(each, ast.ClassDef)}

    def tests_in(
        self, body: Sequence[ast.stmt], around: tuple[str, ...], *, disabled: bool
    ) -> Iterator[tuple[UnitTest, bool]]:
        """Of two with one name, the later counts, as in Python."""
        for name, node in {each.name: each for each in body if isinstance(each, _Function | ast.ClassDef)}.items():
            off = disabled or _has_decorator(node, _DISABLING)
            if isinstance(node, ast.ClassDef):
                if (name.startswith("Test") or self.is_test_case(name)) and name not in around:
                    inherited = [each for base in reversed(self._ancestry(node)) for each in base.body]
                    yield from self.tests_in(inherited, (*around, name), disabled=off)
            elif name.startswith("test") and not _has_decorator(node, _FIXTURE):
                whole = ".".join((*around, name))
                yield UnitTest(whole, whole, *self._span(node)), off

    def is_test_case(self, name: str) -> bool:
        ancestry = self._ancestry(self._classes[name]) if name in self._classes else []
        return any(_last_name(base).endswith("TestCase") for each in ancestry for base in each.bases)

    def _ancestry(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """Itself, and then those of its bases that are in this file."""
        ancestry = [node]
        for each in ancestry:
            bases = (self._classes.get(base.id) for base in each.bases if isinstance(base, ast.Name))
            ancestry += [base for base in bases if base and base not in ancestry]
        return ancestry

    def _span(self, node: _Function) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        if node.decorator_list:
            first = node.decorator_list[0]
            start = self._text.rindex("@", 0, self._offset(first.lineno, first.col_offset))
        # To the end of the line, as a comment there may give the answer.
        return start, self._line_starts[node.end_lineno or node.lineno] - 1

    def _offset(self, line: int, byte: int) -> int:
        return self._line_starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())


def _has_decorator(node: _Function | ast.ClassDef, pattern: re.Pattern[str]) -> bool:
    return any(pattern.match(_last_name(decorator)) for decorator in node.decorator_list)


def _last_name(node: ast.expr) -> str:
    """The `skip` of `pytest.mark.skip("slow")`. The arguments may be too long for Python to write out."""
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""
