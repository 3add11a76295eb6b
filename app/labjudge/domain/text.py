"""Output as programs print it, made safe to show."""

import re
from dataclasses import dataclass

EXCERPT_BYTES = 2000

# Controls but tab and newline, marks that reorder or break lines, surrogates, the invisible byte order mark, and
# the two non-characters that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


def printable(raw: bytes | str) -> str:
    """Text that is safe in a terminal, a database and XML: anything else is spelled out, as in `\\x1b`."""
    text = raw.decode(errors="backslashreplace") if isinstance(raw, bytes) else raw
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The printable start of a stream."""

    text: str
    size: int
    """Of the whole stream, in bytes."""
    cut: bool = False


def excerpt(content: bytes, limit: int = EXCERPT_BYTES, *, size: int | None = None) -> Excerpt:
    """At most `limit` bytes, cut at a line's end where one is near. Give `size` if `content` is only the start."""
    size = len(content) if size is None else size
    start = content[:limit]
    if len(start) < size and (line_end := start.rfind(b"\n")) >= limit // 2:
        start = start[: line_end + 1]
    return Excerpt(printable(start), size, len(start) < size)
