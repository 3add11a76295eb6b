"""The places in a line where an array is indexed, as in `a[i]`, `grid[y][x]` and `list.items[n]`."""

import re
from dataclasses import dataclass, replace

from labjudge.domain.messages import Message, say
from labjudge.languages.defects.defect import Defect, Place, defect
from labjudge.languages.lexing import closing_brackets

_LONGEST_LINE = 1000
_INDEXED = re.compile(r"[^\W\d]\w*+(?:\s*+(?:\^?\.|->)\s*+\w++|\^|\s*+\[(?:[^\[\]]|\[[^\[\]]*+\])*\])*\s*+\Z")
_SELECTORS = r"(?:\s*+(?:\[[^\]]*+\]|(?:\.|->)\w++))*\s*+"
_ASSIGNED = re.compile(_SELECTORS + r"(?:[-+*/%|&^:]?=(?!=)|\+\+|--)")
_PASCAL_ASSIGNED = re.compile(_SELECTORS + r"[-+*/:]=")
_FILLED = re.compile(r"(?:scanf(?:_s)?\s*\([^;]*&|>>|\+\+|--)\s*\Z")
_PASCAL_FILLED = re.compile(r"(?i)\b(?:read|readln|inc|dec)\s*\((?:[^()]*,)?\s*\Z")


@dataclass(frozen=True, slots=True)
class Subscript:
    place: Place
    start: int
    """Of the array's name."""
    opening: int
    closing: int

    @property
    def array(self) -> str:
        return self.place.text[self.start : self.opening].strip()

    @property
    def index(self) -> str:
        return self.place.text[self.opening + 1 : self.closing].strip()

    @property
    def whole(self) -> str:
        return self.place.text[self.start : self.closing + 1]

    @property
    def before(self) -> str:
        return self.place.code[: self.start].rstrip()

    @property
    def after(self) -> str:
        return self.place.code[self.closing + 1 :].lstrip()

    def verb(self, *, in_pascal: bool = False) -> Message:
        assigned, filled = (_PASCAL_ASSIGNED, _PASCAL_FILLED) if in_pascal else (_ASSIGNED, _FILLED)
        return verb(writes=bool(assigned.match(self.after) or filled.search(self.before)))


def verb(*, writes: bool) -> Message:
    return say("defects.writes" if writes else "defects.reads")


def subscripts(place: Place) -> list[Subscript]:
    """Without those that declare an array's size."""
    found = [
        Subscript(place, array.start(), opening, closing)
        for opening, closing in closing_brackets(enumerate(place.code[:_LONGEST_LINE])).items()
        if place.code[opening] == "[" and (array := _INDEXED.search(place.code, 0, opening))
    ]
    declaring = r"(?i)(?:\b(?:int|long|short|char|float|double|bool|new)[\s*]*|\bof)\Z"
    return [
        each
        for each in found
        if each.index and each.array.lower() not in ("array", "in", "string") and not re.search(declaring, each.before)
    ]


def only_subscript(candidates: list[Subscript]) -> Subscript | None:
    """None unless they all read alike, as it is not known which of them went wrong."""
    return candidates[0] if len({(each.array, each.index) for each in candidates}) == 1 else None


def bad_index(at: Subscript, index: int, length: int, does: Message | None = None) -> Defect:
    """For an array whose indices start at 0."""
    does = does or at.verb()
    found = defect("out_of_bounds", at.place, "outside_array", verb=does, array=at.array, index=at.index)
    wording = "defects.before_the_start" if index < 0 else "defects.past_the_end" if length else "defects.empty_array"
    values = say(wording, line=at.place.line, verb=does, array=at.array, index=index, count=length, last=length - 1)
    return replace(found, with_values=values)
