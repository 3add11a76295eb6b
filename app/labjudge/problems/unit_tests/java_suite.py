"""Finds the tests of a JUnit 5 file by their annotations."""

import re
from dataclasses import dataclass, field, replace

from labjudge.domain.errors import Refusal
from labjudge.languages.java.java_sources import outline
from labjudge.languages.lexing import JAVA, code_only
from labjudge.problems.unit_tests.suite import Suite, UnitTest

_TESTS = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
_TOKEN = (
    r"@\s*+(?!interface\b)(?:[\w$]++\.)*+(?P<annotation>[\w$]++)"
    r"|(?<![.\w$])(?:class|interface|enum|record)\s++(?P<type>[\w$]++)|(?<![\w$])(?P<method>[\w$]++)(?=\s*+\()|[{}();]"
)


@dataclass(slots=True)
class _Declaration:
    """What stands before a brace."""

    start: int
    annotations: set[str] = field(default_factory=set)
    type: str = ""
    method: str = ""


def read_java_suite(file: str, text: str) -> Suite:
    code = code_only(text, JAVA)
    if re.search(r"\bimport\s+(org\.junit\.(Test|\*)|junit\.framework\.[\w*]+)\s*;", code):
        raise Refusal("unit_tests.old_junit", file=file)
    tests, disabled = _annotated_methods(code)
    outermost = list(dict.fromkeys(test.address.partition(".")[0] for test in tests))
    if len(outermost) == 1:
        tests = [replace(test, name=test.address.partition(".")[2]) for test in tests]
    package = outline(text).package
    classes = tuple(f"{package}.{name}" if package else name for name in outermost)
    return Suite("junit", file, text, tuple(tests), tuple(disabled), classes)


def _annotated_methods(code: str) -> tuple[list[UnitTest], list[UnitTest]]:
    """Those that run, and those that are disabled."""
    tests: list[UnitTest] = []
    disabled: list[UnitTest] = []
    blocks: list[_Declaration] = []
    current, brackets = _Declaration(0), 0
    for token in re.finditer(_TOKEN, code):
        brackets += {"(": 1, ")": -1}.get(token[0], 0)
        if brackets or token[0] == ")":
            continue
        if token["annotation"]:
            current.annotations.add(token["annotation"])
        elif token["type"]:
            current.type = token["type"]
        elif token["method"]:
            current.method = token["method"]
        else:
            if token[0] == "{":
                blocks.append(current)
            elif token[0] == "}" and blocks and (closed := blocks.pop()).annotations & _TESTS:
                address = ".".join([*(block.type for block in blocks), closed.method])
                start = token.end() - len(code[closed.start : token.end()].lstrip())
                is_disabled = any("Disabled" in each.annotations for each in (*blocks, closed))
                (disabled if is_disabled else tests).append(UnitTest(address, address, start, token.end()))
            current = _Declaration(token.end())
    return tests, disabled
