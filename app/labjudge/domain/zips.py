"""What every reader of a zip has to know about `zipfile`: for a program, a problem, a class and a workbook."""

import struct
import zipfile
import zlib
from dataclasses import replace

from labjudge.domain.encodings import Encodings, decode_as

DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, NotImplementedError)
"""All the ways in which `zipfile` says that an archive is damaged."""

_ENCRYPTED = 0x1
_NAME_IS_UTF8 = 0x800
# The only candidate: a name is too short for statistics, which misread one Polish name in five.
_DOS_CODE_PAGE = "cp852"


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED)


def unpacks_in_pieces(member: zipfile.ZipInfo) -> bool:
    """With bzip2 and LZMA, `zipfile` sets no bound on what one read unpacks."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def member_name(member: zipfile.ZipInfo, encodings: Encodings | None = None) -> str:
    """With `/` between folders. macOS writes UTF-8 without saying so, and Windows writes its DOS code page.

    Of `encodings`, only what they record for this very name is used.
    """
    name = member.filename
    if spelled := _undeclared_name(member):
        name = replace(encodings or Encodings(), code_page=_DOS_CODE_PAGE).decode(spelled).text
    return name.replace("\\", "/")


def possible_names(member: zipfile.ZipInfo, encodings: Encodings) -> list[str]:
    """What a name may mean if the zip does not say how it is spelled, and no record does."""
    if encodings.recorded or not (spelled := _undeclared_name(member)):
        return []
    return [decode_as(spelled, code_page).text for code_page in (_DOS_CODE_PAGE, encodings.code_page)]


def _undeclared_name(member: zipfile.ZipInfo) -> bytes | None:
    if member.flag_bits & _NAME_IS_UTF8 or member.filename.isascii():
        return None
    try:
        return member.filename.encode("cp437")
    except UnicodeEncodeError:  # newer Pythons take the name from a Unicode extra field
        return None
