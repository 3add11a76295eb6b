"""Bytes into text, for files as people save them. The library tells the encoding, and whether it is text at all."""

import codecs
import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from labjudge.domain.errors import Refusal

DEFAULT_CODE_PAGE = "cp1250"
BINARY = "binary"

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
# The library would count the DOS end-of-file byte and a terminal's escape against a short text.
_MARKS_AS_SPACES = bytes.maketrans(b"\x1a\x1b", b"  ")
# Python's codecs that are no character set, such as `unicode_escape` and `idna`, each change a part of this.
_PLAIN_ASCII = "xn--bcher-kva.\\u0041 +AEE- ~{\n"


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """With `\\n` line ends, no byte order mark and no DOS end-of-file byte."""
    assumed: str | None = None
    """The code page, if nothing but a setting or a guess chose it."""
    binary: bool = False


@dataclass(frozen=True, slots=True)
class Encodings:
    """How to read a program's or a problem's files. With one code page, no grade rests on statistics."""

    code_page: str = DEFAULT_CODE_PAGE
    recorded: dict[str, str] = field(default_factory=dict)
    """By a file's SHA-256, the encoding in which release 1.0.0 read it, or BINARY."""

    def decode(self, content: bytes, declared: str | None = None) -> Decoded:
        recorded = self.recorded.get(hashlib.sha256(content).hexdigest()) if self.recorded else None
        if recorded == BINARY:
            return Decoded(decode_as(content, self.code_page).text, binary=True)
        known = recorded or declared
        return decode_as(content, known) if known else decode(content, [self.code_page])


def decode(content: bytes, code_pages: Sequence[str] = (DEFAULT_CODE_PAGE,)) -> Decoded:
    # Loading the library would add a tenth of a second to every grade, and most files are plain UTF-8.
    if len(content.translate(None, _CONTROLS)) == len(content):
        with suppress(UnicodeDecodeError):
            return Decoded(_tidied(content.decode()))
    import chardet

    found = chardet.detect(
        content.translate(_MARKS_AS_SPACES),
        include_encodings=[*_UNICODE, *code_pages],
        no_match_encoding=code_pages[0],
        max_bytes=len(content),
        compat_names=False,
    )["encoding"]
    encoding = codecs.lookup(found or code_pages[0]).name
    assumed = None if encoding in _UNICODE or content.isascii() else encoding
    return Decoded(decode_as(content, encoding).text, assumed, binary=found is None)


def decode_as(content: bytes, encoding: str) -> Decoded:
    return Decoded(_tidied(content.removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")))


def encoding_named(name: str) -> str | None:
    """Python's name for a character set, or None if it knows no such one."""
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(name.strip()).name
        if encoding in _UNICODE or _PLAIN_ASCII.encode().decode(encoding) == _PLAIN_ASCII:
            return encoding
    return None


def code_page_named(name: str) -> str | None:
    """None unless it can be a candidate in `decode`. Naming UTF-8 says that no other is expected."""
    from chardet.registry import normalize_encodings

    with suppress(ValueError):
        if (encoding := encoding_named(name)) and normalize_encodings([encoding], "name"):
            return encoding
    return None


def code_page_of_programs() -> str:
    """Read here and not through `Settings`, whose import would slow `labjudge grade`."""
    name = os.environ.get("LABJUDGE_CODE_PAGE")
    if code_page := code_page_named(name) if name else DEFAULT_CODE_PAGE:
        return code_page
    raise Refusal("encodings.unknown", name=f"LABJUDGE_CODE_PAGE={name}")


def title_of(encoding: str) -> str:
    """As editors show it: `Windows-1250`, `ISO-8859-2`."""
    return re.sub(r"\ACP(?=125)", "Windows-", encoding.upper()).replace("ISO8859", "ISO-8859")


def _tidied(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    before, mark, after = text.partition("\x1a")
    return before if mark and not after.strip("\x1a\x00\n ") else text
