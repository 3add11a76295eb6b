"""What every reader of a zip has to know about `zipfile`: for a program, a problem, a class and a workbook."""

import struct
import zipfile
import zlib

DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, NotImplementedError)
"""All the ways in which `zipfile` says that an archive is damaged."""

_ENCRYPTED = 0x1
_NAME_IS_UTF8 = 0x800
_POLISH_LETTERS = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED)


def unpacks_in_pieces(member: zipfile.ZipInfo) -> bool:
    """With bzip2 and LZMA, `zipfile` sets no bound on what one read unpacks."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def member_name(member: zipfile.ZipInfo) -> str:
    """With `/` between folders. macOS writes UTF-8 without saying so, and Windows writes its DOS code page."""
    return _decoded_name(member).replace("\\", "/")


def _decoded_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _NAME_IS_UTF8:
        return member.filename
    try:
        raw = member.filename.encode("cp437")
    except UnicodeEncodeError:  # newer Pythons take the name from a Unicode extra field
        return member.filename
    try:
        return raw.decode()
    except UnicodeDecodeError:
        # A name is too short for a detector's statistics.
        readings = (raw.decode(code_page, "replace") for code_page in ("cp852", "cp1250", "iso8859-2"))
        return max(readings, key=lambda name: sum(map(name.count, _POLISH_LETTERS)))
