"""What people type, checked before it is stored or looked up."""

import re
import unicodedata

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.domain.text import printable

MAX_LOGIN = 100
MAX_SLUG = 50
MAX_LINE = 200
MAX_NOTE = 2000

_LOGIN = re.compile(r"\w[\w.@+-]*")
_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]*")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_STROKED = str.maketrans({"ł": "l", "đ": "d", "ø": "o", "æ": "ae", "œ": "oe", "ı": "i"})


def shown(text: str) -> str:
    """Fit to be quoted in a message."""
    return printable(text if len(text) <= 80 else f"{text[:80]}…").replace("\n", " ")


def lookup_key(text: str) -> str:
    """A login or slug as it would be stored, and safe in a query whatever it holds."""
    return printable(unicodedata.normalize("NFC", text[: 4 * MAX_LOGIN]).strip().lower())


def plain_words(text: str) -> list[str]:
    """The words in lower case and without diacritics, for comparing what people spell in many ways."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_STROKED)
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def name_words(name: str | None) -> frozenset[str]:
    return frozenset(plain_words(name or ""))


def number_key(number: str) -> str:
    """Excel drops leading zeros whenever it saves a CSV file."""
    return number.casefold().lstrip("0")


def clean_login(text: str) -> str:
    login = lookup_key(text)
    if len(login) > MAX_LOGIN or not _LOGIN.fullmatch(login):
        raise Refusal("names.login", login=shown(text), limit=MAX_LOGIN)
    return login


def clean_slug(text: str) -> str:
    slug = lookup_key(text)
    if len(slug) > MAX_SLUG or not _SLUG.fullmatch(slug):
        raise Refusal("names.slug", slug=shown(text), limit=MAX_SLUG)
    return slug


def clean_line(text: str | None, what: str) -> str:
    """One line, with single spaces; empty for None. `what` is the key in the catalogue that names the field."""
    return _checked(" ".join((text or "").split()), what, MAX_LINE)


def clean_note(text: str | None, what: str) -> str:
    return _checked((text or "").replace("\r\n", "\n").strip(), what, MAX_NOTE)


def clean_email(text: str | None) -> str | None:
    email = clean_line(text, "email")
    if email and not _EMAIL.fullmatch(email):
        raise Refusal("names.not_an_email", email=shown(email))
    return email or None


def _checked(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal("names.too_long", what=say(f"names.{what}"), limit=limit)
    if printable(text) != text:
        raise Refusal("names.unprintable", what=say(f"names.{what}"))
    return unicodedata.normalize("NFC", text)
