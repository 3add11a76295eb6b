"""A test that uses a Python function, class or method which the student did not define says so in words."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from labjudge.domain.messages import say
from labjudge.problems.tasks.running import Failure

_MISSING = (
    r"NameError: name '(?P<name>\w+)' is not defined",
    r"ImportError: cannot import name '(?P<name>\w+)'",
    r"AttributeError: module '[\w.]+' has no attribute '(?P<name>\w+)'",
    r"AttributeError: (?:type object )?'(?P<owner>\w+)' (?:object )?has no attribute '(?P<name>\w+)'",
)


def names_defined_in(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({name for text in texts for name in re.findall(r"\b(?:def|class)[ \t]+(\w+)", text)}))


def naming_what_is_missing(failure: Failure, asked: Collection[str], test: str) -> Failure:
    """The program writes its own traceback, so it could name anything in a secret test. Only `asked` are repeated."""
    if not (failure.detail and failure.message == say("crash.exit_code_or_exception")):
        return failure
    # With any other code, it was raised in the student's own file.
    exception = failure.detail.params["exception"] if failure.detail.code == "crash.raised" else ""
    found = next(filter(None, (re.match(pattern, exception) for pattern in _MISSING)), None)
    if found and all(name in asked for name in found.groups()) and found["name"] in re.findall(r"\w+", test):
        return replace(failure, message=say("calls.not_defined", name=".".join(found.groups())))
    return replace(failure, message=say("calls.raised"))
