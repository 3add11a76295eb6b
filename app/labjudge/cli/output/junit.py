"""JUnit XML, in the dialect that GitLab and GitHub's test-report actions read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from labjudge.domain.text import printable


@dataclass(frozen=True, slots=True)
class JunitCase:
    suite: str
    name: str
    seconds: float = 0
    outcome: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    detail: str = ""


def junit_xml(title: str, cases: Iterable[JunitCase]) -> bytes:
    suites: dict[str, list[JunitCase]] = {}
    for case in cases:
        suites.setdefault(case.suite, []).append(case)
    root = ElementTree.Element("testsuites", _totals(title, [case for suite in suites.values() for case in suite]))
    for name, members in suites.items():
        suite = ElementTree.SubElement(root, "testsuite", _totals(name, members))
        taken: set[str] = set()
        for case in members:
            suite.append(_element(case, _unused(printable(case.name), taken)))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _totals(name: str, cases: Sequence[JunitCase]) -> dict[str, str]:
    outcomes = Counter(case.outcome for case in cases)
    return {
        "name": printable(name),
        "tests": str(len(cases)),
        "failures": str(outcomes["failure"]),
        "errors": str(outcomes["error"]),
        "skipped": str(outcomes["skipped"]),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _unused(name: str, taken: set[str]) -> str:
    """GitLab keeps only the first of two cases with one name."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    taken.add(candidate)
    return candidate


def _element(case: JunitCase, name: str) -> ElementTree.Element:
    # GitLab shows `classname` as the suite, and an outcome's text but not its `message`.
    element = ElementTree.Element("testcase", classname=printable(case.suite), name=name, time=f"{case.seconds:.3f}")
    if case.outcome != "passed":
        outcome = ElementTree.SubElement(element, case.outcome, message=printable(case.message))
        outcome.text = printable(f"{case.message}\n{case.detail}".strip())
    return element
