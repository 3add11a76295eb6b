"""A problem's files as they would be had they been saved cleanly: UTF-8 with `\\n`, and no byte order mark."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from labjudge.domain.encodings import Decoded, code_page_named, decode, title_of
from labjudge.domain.errors import JudgeFailure, Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table

MAX_TEXT_BYTES = MIB

_NAMES_SHOWN = 5


def clean(content: bytes, decoding: Callable[[bytes], Decoded] = decode) -> bytes:
    """A file is left as it is unless it is text, every byte of which could be read."""
    if content.isascii() and b"\r" not in content and b"\0" not in content and b"\x1a" not in content:
        return content
    decoded = decoding(content)
    return content if decoded.binary or "\ufffd" in decoded.text else decoded.text.encode()


def read_data(contents: Contents, name: str) -> bytes:
    """An input or an answer."""
    return clean(read_bytes(contents, name), partial(_decoded, contents, name))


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
    return _decoded(contents, name, contents.read(name)).text


def use_named_code_page(contents: Contents, settings: Table) -> bool:
    """Whether the settings name one. It then holds for every file that is read."""
    if (name := settings.text("encoding")) is None:
        return False
    if (code_page := code_page_named(name)) is None:
        raise Refusal("encodings.unknown", name=f"{settings.file}: encoding = {name[:80]!r}")
    contents.encodings = replace(contents.encodings, code_page=code_page)
    return True


def code_page_notes(contents: Contents, code: str = "encodings.assumed_for_problem") -> tuple[Message, ...]:
    """Of the files that have been read so far."""
    names = sorted(contents.assumed)
    shown = names[:_NAMES_SHOWN] + ["…"] * (len(names) > _NAMES_SHOWN)
    note = say(code, files=shown, code_page=title_of(contents.encodings.code_page))
    return (note,) if names else ()


def _decoded(contents: Contents, name: str, content: bytes) -> Decoded:
    decoded = contents.encodings.decode(content)
    if decoded.assumed and not decoded.binary:
        contents.assumed.add(name)
    return decoded
