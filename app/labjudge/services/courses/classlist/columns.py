"""Which column holds what, told from its heading in English or Polish."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from labjudge.services.names import plain_words

HEADER_WITHIN_ROWS = 50
_LONGEST_HEADING = 80


class Column(StrEnum):
    LOGIN = "login"
    EMAIL = "email"
    STUDENT_ID = "student_id"
    GROUP = "group"
    GIVEN = "given"
    FAMILY = "family"
    FULL_NAME = "full_name"
    FAMILY_FIRST = "family_first"
    NAME = "name"
    """The whole name, or the half that the other columns lack."""
    ROLE = "role"
    WITHDRAWN = "withdrawn"
    STATUS = "status"


NAMES = frozenset({Column.GIVEN, Column.FAMILY, Column.FULL_NAME, Column.FAMILY_FIRST, Column.NAME})
IDENTIFIERS = frozenset({Column.LOGIN, Column.EMAIL, Column.STUDENT_ID})

# Headings are matched without spaces, punctuation and diacritics. `imi` is `imię` after a trip through ASCII.
_GIVEN = "(imi(e|ona)?1?|pierwszeimie|imiepierwsze|(first|given|fore|christian|f)names?|first|given)"
_FAMILY = "(nazwisk[oa]|(last|family|sur|l)names?|last|family)"
_AND = "(i|oraz|and)?"
_NUMBER = "(nr|numer|number|num|no|id)"
_ALBUM = "(albumu?|inde(ks|x)u?)"
_MAIL = "(adres)?(e?mail(a|owy)?|mejl|poczta(elektroniczna)?|pocztyelektronicznej)(address(es)?|adress|addr|adres|id)?"
_OWNER = "(student(a|ki|s|ow)?|uczestnika|ucznia|participant|user)"
_LAB = "(lab|laboratory|laboratoryjn[ae]j?|laboratorium)"

# For each column its spellings, the surest first: `ID` is the student number only if nothing says `Nr albumu`.
_SPELLINGS = {
    Column.LOGIN: (
        "login(name|id)?|username|nazwauzytkownika|loginuzytkownika|userlogin",
        "user|uzytkownik|konto|nazwakonta|account(name)?|netid|nick|sisloginid|login(usos|cas|moodle|ldap|uczelniany)",
        "userid|uid",
    ),
    Column.EMAIL: (
        f"(university|school|institutional|primary)?{_MAIL}(uczelniany|studencki|sluzbowy|uniwersytecki|1)?",
        f"(private|personal|contact)?{_MAIL}(prywatny|kontaktowy|dokontaktu)?|loginoffice365|userprincipalname|upn",
    ),
    Column.STUDENT_ID: (
        f"{_NUMBER}?({_ALBUM}|alb|ind)(nr|number|no|id)|{_NUMBER}({_ALBUM}|alb|ind)|albumu?|indeksu?"
        f"|student{_NUMBER}{{1,2}}|{_NUMBER}studenta|(matric|matriculation|registration|roll){_NUMBER}",
        "idnumber|(numer|nr)(id|identyfikacyjny|legitymacji)|sisuserid|orgdefinedid|sid|identyfikatorstudenta",
        "index|id|identyfikator",
    ),
    Column.GROUP: (
        f"{_LAB}(group|section|grupa)s?|({_NUMBER})?(grup[ay]|gr){_LAB}",
        f"({_NUMBER}|nazwa|kod)?(grup[ay]|gr|groups?)({_NUMBER}|name|1|cwiczeniowa|cw|zajeciowa)?",
        "sections?|sekcja|grupadziekanska|class|klasa",
    ),
    Column.GIVEN: (_GIVEN,),
    Column.FAMILY: (_FAMILY,),
    Column.FULL_NAME: (
        f"({_GIVEN}|name){_AND}{_FAMILY}|fullname|pelnanazwa|pelneimieinazwisko|studentname",
        "displayname|nazwawyswietlana|student(ka|studentka|ci|s)?|uczestnik|participant|osoba|uczen",
    ),
    Column.FAMILY_FIRST: (f"{_FAMILY}{_AND}({_GIVEN}|name)|name{_FAMILY}{_GIVEN}|sortablename",),
    Column.NAME: ("names?", "nazwa"),
    Column.ROLE: ("rol[ae]s?|role1",),
    Column.WITHDRAWN: ("skreslon[ya]|rezygnacja|withdrawn|dropped",),
    Column.STATUS: ("status",),
}
_PATTERNS = [
    (column, rank, re.compile(spelling))
    for column, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings)
]
_OWNED = re.compile(f"^{_OWNER}|{_OWNER}$")
_REMARK = re.compile(r"\([^)]*\)|\[[^]]*\]")


@lru_cache(maxsize=4096)
def _recognise(heading: str) -> tuple[Column, int] | None:
    """Tries the heading whole, without a remark in brackets, and each half of `Imię / First name`."""
    bare = _REMARK.sub("", heading)
    for wording in (heading, bare, *(bare.split("/") if "/" in bare else ())):
        key = "".join(plain_words(wording.replace("#", " no ")))
        for spelled in (key, _OWNED.sub("", key)):
            for column, rank, pattern in _PATTERNS:
                if pattern.fullmatch(spelled):
                    return column, rank
    return None


def find_columns(headings: Sequence[str]) -> dict[Column, list[list[int]]]:
    """For each column that is there, the positions that may hold it: equally sure ones together, the surest first."""
    found: dict[Column, dict[int, list[int]]] = {}
    for position, heading in enumerate(headings):
        if 0 < len(heading) <= _LONGEST_HEADING and (known := _recognise(heading)):
            found.setdefault(known[0], {}).setdefault(known[1], []).append(position)
    return {column: [ranks[rank] for rank in sorted(ranks)] for column, ranks in found.items()}


def header_strength(cells: Sequence[str]) -> int:
    """How many columns this row names; 0 unless one of them tells who a student is."""
    columns = find_columns(cells).keys()
    return len(columns) if columns & (NAMES | IDENTIFIERS) else 0
