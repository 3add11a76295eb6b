"""A CSV file's bytes as text. An 8-bit file does not say its encoding, so the spelling of its names must."""

import re
from itertools import pairwise

from labjudge.domain.messages import Message, say
from labjudge.domain.text import POLISH_LETTERS, decode, printable, wide_encoding

# The first two are the usual ones; Excel's "CSV (MS-DOS)" and "CSV (Macintosh)" give the others.
_CENTRAL = ("cp1250", "iso8859-2", "cp852", "mac_latin2")
_WESTERN = "cp1252"
_POLISH = re.compile(f"[{POLISH_LETTERS}]")
# `ÓŁ` in Windows-1250 is also valid UTF-8, for a Cyrillic letter.
_CAPITALS_MISREAD = re.compile("[A-Z][\u04c0-\u04ff]")
_LATIN = re.compile("[\x00-\u024f\u0300-\u036f\u2000-\u206f\ufeff]*")

_VOWEL = "[aeiouyáéíóúý]"
_CONSONANT = "[b-df-hj-np-tv-xz]"
# What one side's names become in the other's encoding, in spellings that the other side's names hardly ever have.
_WESTERN_MISREAD = re.compile(
    f"ń{_VOWEL}|ă[eo]|őe|[ŕĺ]"  # Muńoz, Joăo, Simőes, Hĺkon
    f"|{_CONSONANT}(ň\\b|[řć]{_CONSONANT}|č(?![km]){_CONSONANT})"  # Niccolň, Sřren, Sćther, Hélčne; not Vlčková
)
_CENTRAL_MISREAD = re.compile(
    f"ñ(?!{_VOWEL})|iê|œ(?!u)"  # Kamiñski, Imiê, Œliwa
    f"|{_VOWEL}[æø]|è{_VOWEL}|[ìù]\\w"  # Petriæ, Jiøí, Kuèera, Nìmec
)


def read_text(content: bytes) -> tuple[str, tuple[Message, ...]]:
    """The text, and a note if its names read as well in another encoding."""
    whole = _as_utf8(content)
    if wide_encoding(content) or (whole is not None and not _CAPITALS_MISREAD.search(whole)):
        return decode(content), ()
    # Lists pasted together from two exports are partly UTF-8.
    lines = [(line, _as_utf8(line)) for line in content.splitlines(keepends=True)]
    lines = [(line, text if text and _LATIN.fullmatch(text) else None) for line, text in lines]
    encoding, notes = _likeliest(b"".join(line for line, text in lines if text is None))
    return decode("".join(text or line.decode(encoding, "replace") for line, text in lines).encode()), notes


def _as_utf8(content: bytes) -> str | None:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return None


def _likeliest(content: bytes) -> tuple[str, tuple[Message, ...]]:
    """Western only if that alone spells every name soundly."""
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", content[:200_000]) if not word.isascii()]
    central = min(_CENTRAL, key=lambda encoding: _unlikeliness(words, encoding))
    readings = ((word.decode(central, "replace"), word.decode(_WESTERN, "replace")) for word in words)
    differing = [(ours, theirs) for ours, theirs in readings if ours != theirs]
    central_fits = not any(_oddities(ours) or _WESTERN_MISREAD.search(ours.lower()) for ours, _ in differing)
    western_fits = not any(_oddities(theirs) or _CENTRAL_MISREAD.search(theirs.lower()) for _, theirs in differing)
    if central_fits != western_fits or not differing:
        return central if central_fits else _WESTERN, ()
    ours, theirs = next((pair for pair in differing if _WESTERN_MISREAD.search(pair[0].lower())), differing[0])
    return central, (say("classlist.unsure_encoding", read=printable(ours[:80]), other=printable(theirs[:80])),)


def _unlikeliness(words: list[bytes], encoding: str) -> tuple[int, bool, int]:
    """Among the encodings that read with the fewest oddities, the most Polish letters win."""
    read = [word.decode(encoding, "replace") for word in words]
    return sum(map(_oddities, read)), encoding not in _CENTRAL[:2], -len(_POLISH.findall("".join(read)))


def _oddities(word: str) -> int:
    """A wrong encoding puts symbols or capitals inside words."""
    symbols = sum(not (sign.isalpha() or sign in "\xa0\xad–—’‘´„”“…°§") for sign in word)
    return symbols + sum(a.islower() and b.isupper() and not (a + b).isascii() for a, b in pairwise(word))
