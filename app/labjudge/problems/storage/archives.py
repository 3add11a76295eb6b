"""Unpacks a problem's zip, piece by piece, writing nothing outside the folder it is given."""

import errno
import io
import re
import shutil
import stat
import zipfile
from pathlib import Path, PurePosixPath

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.zips import DAMAGE, is_encrypted, member_name, unpacks_in_pieces
from labjudge.problems.files.contents import MAX_DEPTH, MAX_FILES, PIECE_BYTES, check_size, is_litter

_MAX_DIRECTORY_BYTES = 32 * MIB
_MAX_LINK_BYTES = 4096
_ABSOLUTE = re.compile(r"/|[A-Za-z]:")


def unpack(archive: Path, label: str, folder: Path) -> None:
    """`label` is what messages call the archive. Links are kept: `Contents` refuses any that lead out."""
    try:
        with _Archive(archive, label) as file, zipfile.ZipFile(file) as opened:
            members = _members(opened, label)
            links = {name for name, member in members.items() if stat.S_ISLNK(member.external_attr >> 16)}
            for name, member in members.items():
                if links.intersection(name.parents):
                    raise Refusal("problems.leaves_folder", file=str(name))
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with opened.open(member) as source:
                    if name in links:
                        (folder / name).symlink_to(source.read(_MAX_LINK_BYTES).decode())
                    else:
                        with (folder / name).open("xb") as target:
                            shutil.copyfileobj(source, target, PIECE_BYTES)
    except DAMAGE as error:
        raise Refusal("problems.damaged_zip", name=label) from error
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.ENOENT):
            raise Refusal("problems.damaged_zip", name=label) from error
        raise


def _members(opened: zipfile.ZipFile, label: str) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """All is checked before a byte is written. `zipfile` never gives more of a member than its declared size."""
    members: dict[PurePosixPath, zipfile.ZipInfo] = {}
    total = 0
    for member in opened.infolist():
        spelled = member_name(member)
        name = PurePosixPath(spelled)
        if _ABSOLUTE.match(spelled) or ".." in name.parts:
            raise Refusal("problems.leaves_folder", file=spelled)
        if spelled.endswith("/") or not name.parts or any(map(is_litter, name.parts)):
            continue
        if name in members:
            raise Refusal("problems.twice_in_zip", name=label, file=spelled)
        if len(name.parts) > MAX_DEPTH + 1:
            raise TooLarge("problems.too_deep", file=spelled[:200], limit=MAX_DEPTH)
        if is_encrypted(member) or not unpacks_in_pieces(member):
            raise Refusal("problems.unusual_zip", name=label, file=spelled)
        members[name] = member
        total += member.file_size
        check_size(label, spelled, member.file_size, len(members), total)
    return members


class _Archive(io.FileIO):
    """`zipfile` reads the whole list of members at once, before it can be counted. This refuses a huge one."""

    def __init__(self, path: Path, label: str) -> None:
        super().__init__(path)
        self._label = label

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_DIRECTORY_BYTES:
            raise TooLarge("problems.too_many_files", name=self._label, limit=MAX_FILES)
        return super().read(size)
