"""Cuts a compile log down to what is said of files that the student may read."""

import re
from collections.abc import Collection

# A note there goes with the message before it.
_ERROR_IN_SYSTEM_HEADER = r"/usr/(?:include|lib)/\S+ (?:fatal )?error: "
_LINKER = r"\S*\bld(?:\.\w+)?: |collect2: |\S+\.o:"
_COMPLAINT = r": (?:fatal )?(?:error|warning): "


def without_hidden_code(log: str, readable: Collection[str], hidden: Collection[str]) -> str:
    """Keeps the messages that begin at a readable file. A line that names no file goes with the one before it."""
    at_readable = rf'(?:  File ")?(?:\./)?(?:{_any_of(readable)})[:("]|{_ERROR_IN_SYSTEM_HEADER}'
    at_hidden = rf'(?<![\w.-])(?:{_any_of(hidden)})[:("]'
    kept: list[str] = []
    showing, complaint_starts = False, 0
    for line in log.split("\n"):
        if re.search(at_hidden, line) or re.match(_LINKER, line):
            showing = False
            # A student's macro can put the hidden text that it is given into a message of its own.
            if "in expansion of macro" in line:
                del kept[complaint_starts:]
        elif re.match(at_readable, line):
            showing = True
        if re.search(_COMPLAINT, line):
            complaint_starts = len(kept)
        if showing:
            kept.append(line)
    return "\n".join(kept)


def _any_of(names: Collection[str]) -> str:
    return "|".join(map(re.escape, names)) or "(?!)"
