"""What one cell of a class list means: a name, a student number, an address or a lab group."""

import re
import unicodedata

from labjudge.domain.errors import Refusal
from labjudge.services.names import plain_words

_NOTHING = re.compile(r"[-–—?.]*|brak( danych)?|\(brak\)|b/?d|n/[ad]|null|none|nan|#n/[ad]!?|\\n", re.IGNORECASE)
_EMAIL = re.compile(r"[^\s@<>,;:\"()\\]+@[\w-]+(\.[\w-]+)+")
_STUDENT_ID = re.compile(r"[^\W_][\w/.-]*")
_PARTICLE = re.compile("al|bin|d[aeiu]|de[lnr]|della|dos|el|l[ae]|te[nr]|v[ao]n", re.IGNORECASE)
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})


def is_blank(cell: str) -> bool:
    """Empty, or one of the ways in which people and databases write "none"."""
    return bool(_NOTHING.fullmatch(cell))


def email(cell: str) -> str:
    bracketed = re.fullmatch(r"[^<>@]*<([^<>]+)>", cell)
    address = (bracketed[1] if bracketed else cell).lower().removeprefix("mailto:").strip(" ;,")
    if not _EMAIL.fullmatch(address):
        raise Refusal("classlist.bad_email", value=cell)
    return address


def student_id(cell: str) -> str:
    """With its leading zeros, and without what a spreadsheet adds to a number."""
    number = unicodedata.normalize("NFKC", cell).lstrip("'#")
    if re.fullmatch(r"\d([.,]\d+)?e\+?\d+", number, re.IGNORECASE) and not number.isalnum():
        raise Refusal("classlist.rounded_number", value=cell)
    if whole := re.fullmatch(r"(\d+)[.,]00?", number):
        return whole[1]
    if grouped := re.fullmatch(r"(\d{1,3}(?:([ ,.'’])\d{3})(?:\2\d{3})*)(?:[.,]00?)?", number):
        return re.sub(r"\D", "", grouped[1])
    is_date_or_fraction = re.fullmatch(r"\d{4}-\d\d-\d\d(T.*)?|\d\d?[./]\d\d?[./]\d{4}|\d+\.\d+", number)
    if is_date_or_fraction or not _STUDENT_ID.fullmatch(number) or not re.search(r"\d", number):
        raise Refusal("classlist.bad_student_id", value=cell)
    return number


def lab_group(cell: str) -> str:
    """USOS and Moodle list all of a student's groups, as in `WYK1, LAB102`; the lab's is the one that is meant."""
    if whole := re.fullmatch(r"(\d+)[.,]00?", cell):
        return whole[1]
    labs = [group for group in re.split(r" ?[,;] ?", cell) if group.lower().startswith("lab")]
    return labs[0] if len(labs) == 1 and re.search(r"[,;] ?[^\W\d]+ ?\d", cell) else cell


def given_first(name: str) -> str:
    """`Nowak, Anna` as `Anna Nowak`; any other name as it is."""
    family, comma, given = (part.strip() for part in name.partition(","))
    if not comma or "," in given or set(plain_words(given)) <= _SUFFIXES or "(" in family:
        return name
    return f"{given} {family}".strip()


def from_family_first(name: str) -> tuple[str, bool]:
    """A name under `Nazwisko i imię` with the given name first, and whether the split between them is certain."""
    if "," in name:
        return given_first(name), True
    words = re.sub(r" ?- ?(?=\w)", "-", name).split()
    if len(words) < 2:
        return name, True
    capitals = next((count for count, word in enumerate(words) if not word.isupper()), 0)
    particles = next(count for count, word in enumerate([*words[:-2], ""]) if not _PARTICLE.fullmatch(word))
    family = capitals or particles + 1
    return " ".join(words[family:] + words[:family]), bool(capitals) or len(words) - family == 1
