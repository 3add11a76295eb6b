"""The program chosen from each upload, and the encoding in which release 1.0.0 read each stored file.

That release's way to tell an encoding is repeated here, and nothing is imported from the application, which changes.
"""

import codecs
import hashlib
import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_POLISH_LETTERS = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"
_NOT_IN_TEXT = "[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]"
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
_NAME_IS_UTF8 = 0x800
_LARGEST_SOURCE = 2 << 20
_LARGEST_PROBLEM_FILE = 256 << 20


def upgrade() -> None:
    op.add_column("uploads", sa.Column("encodings", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("uploads", sa.Column("chosen", sa.Text()))
    unread = sa.text("chosen IS NULL")
    op.create_index("ix_uploads_unread", "uploads", ["submission_id"], sqlite_where=unread, postgresql_where=unread)
    op.add_column("problem_versions", sa.Column("recorded_encodings", sa.Text(), nullable=False, server_default="{}"))
    _record_uploads(op.get_bind())
    _record_problems(op.get_bind())


def _record_uploads(db: sa.Connection) -> None:
    read = sa.text("SELECT content FROM uploads WHERE submission_id = :id")
    write = sa.text("UPDATE uploads SET encodings = :encodings WHERE submission_id = :id")
    for submission_id in db.scalars(sa.text("SELECT submission_id FROM uploads")).all():
        content = bytes(db.scalars(read, {"id": submission_id}).one())
        files = _members(io.BytesIO(content), _LARGEST_SOURCE) if content.startswith(_ZIP_MARKS) else [content]
        # UTF-8 is recorded too, as a Python file's `coding:` line was ignored.
        recorded = {_key(file): _encoding(file) for file in files if not file.isascii() or b"\0" in file}
        recorded |= {_key(name): _encoding_of_name(name) for name in _undeclared_names(content)}
        if recorded:
            db.execute(write, {"id": submission_id, "encodings": json.dumps({"recorded": recorded})})


def _record_problems(db: sa.Connection) -> None:
    read = sa.text("SELECT content FROM package_chunks WHERE package_sha256 = :package AND position = :position")
    write = sa.text("UPDATE problem_versions SET recorded_encodings = :recorded WHERE digest = :digest")
    for digest, package in db.execute(sa.text("SELECT digest, package_sha256 FROM problem_versions")).all():
        with tempfile.TemporaryFile() as archive:
            position = 0
            while chunk := db.scalar(read, {"package": package, "position": position}):
                archive.write(chunk)
                position += 1
            files = _members(archive, _LARGEST_PROBLEM_FILE)
            recorded = {_key(file): found for file in files if (found := _encoding_or_binary(file)) != "utf-8"}
        if recorded:
            db.execute(write, {"digest": digest, "recorded": json.dumps(recorded)})


def _members(archive: IO[bytes], largest: int) -> Iterator[bytes]:
    """What cannot be unpacked was never read as text."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(archive) as opened:
        for member in opened.infolist():
            if member.file_size <= largest and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with suppress(*_UNREADABLE), opened.open(member) as file:
                    yield file.read(member.file_size + 1)


def _undeclared_names(content: bytes) -> Iterator[bytes]:
    """Those in a zip that does not say how it spells them."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(io.BytesIO(content)) as opened:
        for member in opened.infolist():
            if not member.flag_bits & _NAME_IS_UTF8 and not member.filename.isascii():
                with suppress(UnicodeEncodeError):
                    yield member.filename.encode("cp437")


def _encoding_of_name(name: bytes) -> str:
    return _utf8_or_most_polish(name, ("cp852", "cp1250", "iso8859-2"))


def _key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _encoding_or_binary(content: bytes) -> str:
    encoding = _encoding(content)
    text = content.removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")
    before, _, after = text.partition("\x1a")
    return "binary" if re.search(_NOT_IN_TEXT, before) or after.strip("\x1a\x00\r\n ") else encoding


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[0:400:2], content[1:400:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.4 * len(high) and 0 not in low:
            return encoding
    return _utf8_or_most_polish(content, ("cp1250", "iso8859-2"))


def _utf8_or_most_polish(content: bytes, code_pages: tuple[str, ...]) -> str:
    with suppress(UnicodeDecodeError):
        content.decode()
        return "utf-8"
    content = content.removeprefix(codecs.BOM_UTF8)
    return max(code_pages, key=lambda page: sum(map(content.decode(page, "replace").count, _POLISH_LETTERS)))
