"""A problem's files as they would be had they been saved cleanly: UTF-8 with `\\n`, and no byte order mark."""

import re

from labjudge.domain.errors import JudgeFailure, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.text import decode
from labjudge.problems.files.contents import Contents

MAX_TEXT_BYTES = MIB

_NOT_IN_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")


def clean(content: bytes) -> bytes:
    """A binary file is left as it is."""
    if content.isascii() and b"\r" not in content and b"\0" not in content and b"\x1a" not in content:
        return content
    text = decode(content)
    return content if _NOT_IN_TEXT.search(text) else text.encode()


def read_data(contents: Contents, name: str) -> bytes:
    """An input or an answer."""
    return clean(read_bytes(contents, name))


def read_bytes(contents: Contents, name: str) -> bytes:
    """For what is read while grading, when a file that has gone is the judge's failure."""
    try:
        return contents.read(name)
    except OSError as error:
        raise JudgeFailure("problems.unreadable", file=name, reason=error.strerror or str(error)) from error


def read_text(contents: Contents, name: str) -> str:
    """Settings, arguments or a statement."""
    if contents.sizes[name] > MAX_TEXT_BYTES:
        raise TooLarge("problems.file_too_large", file=name, size=contents.sizes[name], limit=MAX_TEXT_BYTES)
    return decode(contents.read(name))
