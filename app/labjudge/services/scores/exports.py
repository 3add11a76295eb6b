"""A class's scores and one-time links as spreadsheets."""

import re
from collections.abc import Iterator

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.people import User
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.domain.errors import Conflict
from labjudge.domain.messages import Lang, Message, say
from labjudge.services.access import Actor, staff_course
from labjudge.services.accounts.links import create_class_links
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.names import plain_words
from labjudge.services.scores.criteria import points_for
from labjudge.services.scores.scores import ScoreRow, class_scores, totals_differ
from labjudge.services.scores.spreadsheets import Cell, Download, Format, spreadsheet
from labjudge.services.times import spelled


def export_scores(
    db: Db, actor: Actor, course: str, format: Format, lang: Lang = "en", *, lab_group: str | None = None
) -> Download:
    """A cell is empty where there is no score."""
    scores = class_scores(db, actor, course, lab_group=lab_group, lang=lang)
    slugs = [column.slug for column in scores.assignments]
    header = [*_headings(lang, "login", "name", "student_id", "email", "lab_group"), *slugs, *_headings(lang, "total")]
    rows: list[list[Cell]] = [
        [row.user, row.name, row.student_id, row.email, row.lab_group, *(row.scores[slug] for slug in slugs), row.total]
        for row in scores.items
    ]
    criteria = _columns_of_criteria(db, actor, course, scores.items)
    for heading, cells in (*_columns_after_the_total(slugs, scores.items), *criteria):
        header.append(heading.render(lang))
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    return spreadsheet(download_name(course, lab_group, "scores"), [header, *rows], format, lang)


def _columns_after_the_total(slugs: list[str], rows: list[ScoreRow]) -> Iterator[tuple[Message, list[float | None]]]:
    """Each only where it has something to say."""
    columns = {slug: [row.standings[slug] for row in rows] for slug in slugs}
    for slug, stood in columns.items():
        added = {"rubric": [each.rubric for each in stood], "manual": [each.manual for each in stood]}
        if given := [part for part, cells in added.items() if any(cell is not None for cell in cells)]:
            yield say("exports.automatic", slug=slug), [each.automatic for each in stood]
            yield from ((say(f"exports.{part}", slug=slug), added[part]) for part in given)
    for slug, stood in columns.items():
        if any(each.override is not None for each in stood):
            yield say("exports.override", slug=slug), [each.override for each in stood]
    for slug in slugs:
        if any(slug in row.out_of for row in rows):
            yield say("exports.out_of", slug=slug), [row.out_of.get(slug) for row in rows]
    if totals_differ(rows):
        yield say("exports.visible_total"), [row.visible_total for row in rows]


def _columns_of_criteria(
    db: Db, actor: Actor, course: str, rows: list[ScoreRow]
) -> Iterator[tuple[Message, list[float | None]]]:
    assignments = [each for each in assignments_of(db, staff_course(db, actor, course)) if each.rubric]
    marked = select(RubricMarks.assignment_id, User.login, RubricMarks.given).join(User, User.id == RubricMarks.user_id)
    marked = marked.where(RubricMarks.assignment_id.in_([each.id for each in assignments]))
    given = {(assignment_id, login): marks for assignment_id, login, marks in db.execute(marked)}
    for assignment in assignments:
        for criterion in assignment.rubric:
            cells = [points_for(criterion, given.get((assignment.id, row.user), {})) for row in rows]
            yield say("exports.criterion", slug=assignment.slug, name=criterion.name), cells


def export_links(
    db: Db,
    actor: Actor,
    course: str,
    base_url: str,
    format: Format,
    lang: Lang = "en",
    *,
    lab_group: str | None = None,
    everyone: bool = False,
) -> Download:
    """Makes new links, which replace these students' earlier ones. The sheet is laid out for a mail merge.

    A student whose link only an admin may make is listed without an address, so that a merge sends them nothing.
    """
    zone = staff_course(db, actor, course).time_zone
    made = create_class_links(db, actor, course, base_url, lab_group=lab_group, everyone=everyone)
    if not made.links and not made.skipped:
        raise Conflict("exports.no_students" if everyone else "exports.no_links")
    rows: list[list[Cell]] = [[*_headings(lang, "login", "name", "email", "link", "valid_until")]]
    rows += ([link.login, link.name, link.email, link.url, spelled(link.expires_at, zone)] for link in made.links)
    rows += ([login, None, None, say("exports.ask_an_admin").render(lang), None] for login in made.skipped)
    return spreadsheet(download_name(course, lab_group, "links"), rows, format, lang, for_excel=False)


def download_name(*parts: str | None) -> str:
    """Plain ASCII, which every browser and shell takes."""
    return re.sub(r"[^a-z0-9-]", "", "-".join(word for part in parts for word in plain_words(part or "")))[:120]


def _headings(lang: Lang, *keys: str) -> list[str]:
    return [say(f"exports.{key}").render(lang) for key in keys]
