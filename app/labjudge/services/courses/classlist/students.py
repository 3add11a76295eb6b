"""The students in a table: each listed once, or else a refusal that names every unclear row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.services.courses.classlist import cells, remarks
from labjudge.services.courses.classlist.columns import (
    IDENTIFIERS,
    NAMES,
    Column,
    header_strength,
)
from labjudge.services.courses.classlist.layout import Header, find_header, positions_to_read, says_something
from labjudge.services.courses.classlist.table import Row, Table
from labjudge.services.names import clean_login

MAX_STUDENTS = 10_000
MAX_CELL_LENGTH = 200
_PROBLEMS_TOLD = 10


@dataclass(frozen=True, slots=True)
class ListedStudent:
    """None stands for what the list does not say."""

    row: int
    name: str | None = None
    login: str | None = None
    email: str | None = None
    student_id: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True)
class ClassList:
    students: tuple[ListedStudent, ...]
    notes: tuple[Message, ...]
    """Each row that was left out, merged or read on a guess."""
    columns: tuple[str, ...]
    unused_columns: tuple[str, ...]
    assumed_encoding: str | None = None
    """The code page that was guessed."""
    self_declared: bool = False
    """Its students may have typed their own addresses, so not even an admin who imports it vouches for them."""


class UnclearList(Refusal):
    """The message tells the first few problems; `problems` holds them all."""

    def __init__(self, file: str, problems: Sequence[Message]) -> None:
        self.problems = tuple(problems)
        told = list(problems[:_PROBLEMS_TOLD])
        if len(problems) > len(told):
            told.append(say("classlist.more_problems", count=len(problems) - len(told)))
        joined = reduce(lambda first, second: say("classlist.joined", first=first, second=second), told)
        super().__init__("classlist.not_imported", file=file, problems=joined)


def read_students(file: str, table: Table) -> ClassList:
    if not table.rows:
        raise Refusal("classlist.empty", file=file)
    header = find_header(table)
    if not header:
        first = table.rows[0]
        raise Refusal("classlist.no_header", file=file, row=first.number, cells=_quoted(first))
    # A list that was laid out for printing repeats its header on each page.
    below = [row for row in table.rows if row.number > header.row.number and row.cells != header.row.cells]
    reader = _Reader(header, below, table.separator)
    students = reader.students()
    if reader.problems:
        raise UnclearList(file, reader.problems)
    if not students:
        raise Refusal("classlist.no_students", file=file, row=header.row.number)
    if len(students) > MAX_STUDENTS:
        raise TooLarge("classlist.too_many", file=file, limit=MAX_STUDENTS)
    above = [row for row in table.rows if row.number < header.row.number and _may_be_a_student(row, header)]
    notes = [say("classlist.above_header", row=row.number, cells=_quoted(row)) for row in above] + reader.notes
    headings = {at: printable(text[:MAX_CELL_LENGTH]) for at, text in enumerate(header.row.cells) if text}
    return ClassList(
        tuple(students),
        tuple(notes),
        columns=tuple(text for at, text in headings.items() if at in reader.used),
        unused_columns=tuple(text for at, text in headings.items() if at not in reader.used),
    )


def _may_be_a_student(row: Row, header: Header) -> bool:
    return sum(map(bool, row.cells)) >= max(len(header.columns), 2)


def _quoted(row: Row) -> str:
    return printable(" | ".join(filter(None, row.cells))[:80])


class _Reader:
    def __init__(self, header: Header, rows: list[Row], separator: str | None) -> None:
        self.headings, self.rows, self.separator = header.row.cells, rows, separator
        self.problems: list[Message] = []
        self.notes: list[Message] = []
        self.positions = positions_to_read(header, rows)
        self.used = {position for positions in self.positions.values() for position in positions}

    def students(self) -> list[ListedStudent]:
        students: list[ListedStudent] = []
        places: dict[tuple[str, str], int] = {}
        for row in self.rows:
            try:
                if student := self._student(row):
                    self._add(student, students, places)
            except Refusal as unclear:
                self.problems.append(say("classlist.in_row", row=row.number, what=unclear.message))
        return students

    def _student(self, row: Row) -> ListedStudent | None:
        values = {column: [row.cell(at) for at in positions] for column, positions in self.positions.items()}
        fields = {column: next(filter(None, each), "") for column, each in values.items()}
        if remarks.is_remark(row.cells, fields):
            if any(sign.isalpha() for cell in row.cells for sign in cell):
                self._note(row, "classlist.remark", cells=_quoted(row))
            return None
        if not re.search(r"[\d@]", "".join(row.cells)) and header_strength(row.cells) >= max(len(self.positions), 2):
            raise Refusal("classlist.second_header", cells=_quoted(row))
        if self.separator and any(row.cells[len(self.headings) :]):
            raise Refusal("classlist.too_wide", cells=len(row.cells), columns=len(self.headings))
        if remarks.is_staff(fields.get(Column.ROLE, "")):
            self._note(row, "classlist.staff", cells=_quoted(row))
            return None
        if remarks.has_withdrawn(values.pop(Column.WITHDRAWN, []), fields.get(Column.STATUS, "")):
            self._note(row, "classlist.withdrawn", cells=_quoted(row))
            return None
        fields = {column: value for column, each in values.items() if (value := self._one(column, each))}
        student = ListedStudent(
            row.number,
            name=self._name(row, fields),
            login=clean_login(fields[Column.LOGIN].lstrip("'#")) if Column.LOGIN in fields else None,
            email=cells.email(fields[Column.EMAIL]) if Column.EMAIL in fields else None,
            student_id=cells.student_id(fields[Column.STUDENT_ID]) if Column.STUDENT_ID in fields else None,
            group=cells.lab_group(fields[Column.GROUP]) if Column.GROUP in fields else None,
        )
        if not student.name and self.positions.keys() & NAMES:
            raise Refusal("classlist.no_name", cells=_quoted(row))
        if not fields.keys() & IDENTIFIERS and (self.positions.keys() & IDENTIFIERS or not student.name):
            raise Refusal("classlist.no_identifier", cells=_quoted(row))
        return student

    def _note(self, row: Row, code: str, **params: object) -> None:
        self.notes.append(say("classlist.in_row", row=row.number, what=Message(code, params)))

    def _one(self, column: Column, values: list[str]) -> str:
        """A column that the header has twice must say the same both times."""
        if column in (Column.ROLE, Column.STATUS):
            return ""
        said = [value for value in values if says_something(column, value)]
        if len({value.casefold() for value in said}) > 1:
            headings = [printable(self.headings[at]) for at in self.positions[column]]
            raise Refusal("classlist.two_columns", headings=headings, values=[printable(each[:80]) for each in said])
        if said and len(said[0]) > MAX_CELL_LENGTH:
            raise Refusal("classlist.too_long", value=printable(said[0][:30]), limit=MAX_CELL_LENGTH)
        if said and ("\ufffd" in said[0] or printable(said[0]) != said[0]):
            raise Refusal("classlist.garbled", value=printable(said[0]))
        return said[0] if said else ""

    def _name(self, row: Row, fields: dict[Column, str]) -> str | None:
        given, family, either = (fields.get(column, "") for column in (Column.GIVEN, Column.FAMILY, Column.NAME))
        if given and family:
            name = f"{given} {family}"
        elif Column.FULL_NAME in fields:
            name = cells.given_first(fields[Column.FULL_NAME])
        elif Column.FAMILY_FIRST in fields:
            name, certain = cells.from_family_first(fields[Column.FAMILY_FIRST])
            if not certain:
                self._note(row, "classlist.name_order", written=fields[Column.FAMILY_FIRST], name=name)
        elif either and f" {given or family} " in f" {either.replace(',', '')} " and either != (given or family):
            name = cells.given_first(either)
        else:
            name = cells.given_first(" ".join(filter(None, (given, either, family))))
        if any(part.isdecimal() for part in (name, given, family)):
            raise Refusal("classlist.number_for_name", value=name)
        if len(name) > MAX_CELL_LENGTH:
            raise Refusal("classlist.too_long", value=name[:30], limit=MAX_CELL_LENGTH)
        if "?" in name:
            self._note(row, "classlist.lost_letter", name=name)
        return name or None

    def _add(self, new: ListedStudent, students: list[ListedStudent], places: dict[tuple[str, str], int]) -> None:
        """Rows that share an identifier are one student, and must agree in everything."""
        shared = {places[key]: key for key in _keys(new) if key in places}
        place = len(students)
        for place, (field, _) in shared.items():
            old = students[place]
            if field == "name":
                raise Refusal("classlist.same_name", name=new.name, other=old.row)
            for each in ("name", "login", "email", "student_id", "group"):
                here, there = getattr(new, each), getattr(old, each)
                if here and there and here.casefold() != there.casefold():
                    value = getattr(new, field)
                    raise Refusal("classlist.disagrees", value=value, other=old.row, here=here, there=there)
                new = replace(new, **{each: there or here})
        if len(shared) > 1:
            raise Refusal("classlist.joins_rows", others=[students[each].row for each in shared])
        if shared:
            self._note(Row(new.row, ()), "classlist.repeated", other=students[place].row)
            new = replace(new, row=students[place].row)
        students[place : place + 1] = [new]
        places.update(dict.fromkeys(_keys(new), place))


def _keys(student: ListedStudent) -> list[tuple[str, str]]:
    known = [(field, getattr(student, field)) for field in ("student_id", "login", "email")]
    return [(field, value.casefold()) for field, value in known if value] or [("name", (student.name or "").casefold())]
