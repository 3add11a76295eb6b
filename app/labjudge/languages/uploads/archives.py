"""Lists a student's zip. Nothing is unpacked to disk, and only source files are unpacked at all."""

import io
import re
import stat
import zipfile
from functools import partial

from labjudge.domain.encodings import Encodings
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.zips import DAMAGE, is_encrypted, member_name, possible_names, unpacks_in_pieces
from labjudge.languages.names import tidy
from labjudge.languages.uploads.file_kinds import kind_by_extension, not_source
from labjudge.languages.uploads.projects import MAX_ENTRIES, Entry, is_tool_folder

MAX_UNPACKED_BYTES = 64 * MIB

_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}


def zip_entries(name: str, content: bytes, encodings: Encodings | None = None) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except DAMAGE:
        raise Refusal("upload.damaged_zip", name=name) from None
    members = archive.infolist()
    if _DOCUMENT_PARTS.intersection(archive.namelist()) or kind_by_extension(name) == "document":
        raise not_source(name, "document")
    if len(members) > MAX_ENTRIES:
        raise TooLarge("upload.too_many_entries", name=name, limit=MAX_ENTRIES)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TooLarge("upload.unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES)
    entries = []
    for member in members:
        path = tidy(member_name(member, encodings))
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if parts and (".." in parts or re.match(r"/|[A-Za-z]:/", path)):
            raise Refusal("upload.leaves_folder", name=name, entry=path[:200])
        if stat.S_ISLNK(member.external_attr >> 16) and not any(map(is_tool_folder, parts[:-1])):
            raise Refusal("upload.link", name=name, entry=path[:200])
        if parts and not path.endswith("/"):
            possible = tuple(map(tidy, possible_names(member, encodings or Encodings())))
            entries.append(Entry("/".join(parts), member.file_size, partial(_unpack, name, archive, member), possible))
    return entries


def _unpack(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if is_encrypted(member):
        raise Refusal("upload.encrypted", name=name)
    if not unpacks_in_pieces(member):
        raise Refusal("upload.unusual_compression", name=name)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except DAMAGE:
        raise Refusal("upload.damaged_zip", name=name) from None
