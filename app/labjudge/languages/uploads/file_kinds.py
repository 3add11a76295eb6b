"""Recognises what was uploaded in place of source code, to say what to upload instead."""

import re
from contextlib import suppress
from dataclasses import replace

from labjudge.domain.encodings import Decoded, Encodings, encoding_named
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.languages.names import extension_of
from labjudge.languages.python.python import PYTHON

# Marks that no program starts with.
_SURE_MARKS = {
    "pdf": rb"%PDF-",
    "rich_text": rb"\{\\rtf\d",
    "web_page": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
    "other_archive": rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d1AY|(?s:.{257})ustar(\x00|  \x00)",
    "executable": rb"\x7fELF|\xca\xfe\xba\xbe|[\xce\xcf]\xfa\xed\xfe",
    "document": rb"\xd0\xcf\x11\xe0",
    "picture": rb"\x89PNG|\xff\xd8\xff",
    "shortcut": rb"L\x00\x00\x00\x01\x14\x02|book\x00\x00\x00\x00mark|\[InternetShortcut\]",
    "mac_metadata": rb"\x00\x05\x16\x07",
}
# Marks that count only if the rest is not text.
_WEAK_MARKS = {"executable": rb"MZ|PPU\d|TPU|(?s:..)\r\n", "picture": rb"GIF8|BM|RIFF|(?s:.{4})ftyp"}
_EXTENSIONS = {
    "executable": ".exe .com .o .obj .out .class .jar .pyc .ppu .tpu .dcu",
    "document": ".doc .docx .odt .pages .xls .xlsx .ods .ppt .pptx",
    "other_archive": ".rar .7z .tar .gz .tgz .bz2 .xz",
    "notebook": ".ipynb",
    "project_file": ".cbp .dev .sln .vcxproj .lpi .lps .dproj .iml",
    "pdf": ".pdf",
    "rich_text": ".rtf",
}
# PEP 263: a comment on the first line, or on the second after one that holds no code.
_CODING_LINE = rb"(?:[ \t\f]*+(?:#[^\r\n]*+)?(?:\r\n?|\n))??[ \t\f]*+#[^\r\n]*?coding[:=][ \t]*+([-\w.]+)"


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK"))


def source_text(name: str, content: bytes, encodings: Encodings) -> Decoded:
    """The file as clean text, unless it is plainly something else."""
    if kind := _marked(content, _SURE_MARKS):
        raise not_source(name, kind)
    unpadded = content.rstrip(b"\0")
    has_zeros = b"\0" in unpadded
    # The zeros that end UTF-16 are no padding, and a recorded file is known by all its bytes.
    whole = has_zeros or encodings.recorded
    decoded = encodings.decode(content if whole else unpadded, _declared_encoding(name, content))
    text, weak_mark = decoded.text.rstrip("\0"), _marked(content, _WEAK_MARKS)
    # Other control characters are not enough: DOS programs drew with them.
    if (decoded.binary and has_zeros) or (weak_mark and "\0" in text):
        raise not_source(name, weak_mark or kind_by_extension(name) or "binary")
    if content and (kind := kind_by_extension(name)):
        raise not_source(name, kind)
    return replace(decoded, text=text)


def kind_by_extension(name: str) -> str | None:
    extension = extension_of(name)
    return next((kind for kind, extensions in _EXTENSIONS.items() if extension in extensions.split()), None)


def not_source(name: str, kind: str) -> Refusal:
    return Refusal(say(f"upload.is_{kind}", name=name))


def _declared_encoding(name: str, content: bytes) -> str | None:
    """A Python file's `coding:` line wins, if it can be true: such lines are often copied without thought."""
    line = re.match(_CODING_LINE, content[:4096]) if extension_of(name) in PYTHON.extensions else None
    if line and (encoding := encoding_named(line[1].decode())):
        with suppress(UnicodeError):
            return encoding if "coding" in content.decode(encoding) else None
    return None


def _marked(content: bytes, marks: dict[str, bytes]) -> str | None:
    return next((kind for kind, mark in marks.items() if re.match(mark, content[:1024])), None)
