"""`labjudge roster`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.site import CourseOption, change_and_tell_scores, print_rows, site_db
from labjudge.domain.messages import Lang, say

if TYPE_CHECKING:
    from labjudge.services.courses.roster import RosterImport

app = typer.Typer(help="Import a class list.\n\nExample: labjudge roster import students.csv --course lab --dry-run")


@app.command("import")
def import_(
    file: Annotated[
        Path, typer.Argument(help="CSV or XLSX, as a registrar, Moodle or Excel saves it.", readable=False)
    ],
    course: CourseOption = "lab",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    sheet: Annotated[str | None, typer.Option(help="Which sheet to read, if several hold a list.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a CSV file, in place of the guess, such as iso-8859-2.")
    ] = None,
    corrected: Annotated[
        list[str] | None, typer.Option(metavar="ROW:LOGIN", help="That row corrects that student's number.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Add a list's students to a course, and update those who are in it. Nobody is removed.

    If any row is unclear, nothing is imported. Importing the same list again changes nothing.

    Example: labjudge roster import students.csv --course lab --dry-run
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES
    from labjudge.services.courses.roster import import_roster

    with file.open("rb") as opened:
        content = opened.read(MAX_CLASS_LIST_BYTES + 1)
    lang = chosen_language()
    with site_db() as db:
        result = import_roster(
            db,
            OPERATOR,
            course,
            file.name,
            content,
            dry_run=dry_run,
            sheet=sheet,
            encoding=encoding,
            lang=lang,
            corrected=corrected or (),
            through=lambda store: change_and_tell_scores(db, course, store, keep=not dry_run),
        )
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        _print_result(result, lang)


def _print_result(result: "RosterImport", lang: Lang) -> None:
    rows = []
    for each in result.students:
        changes = [f"{change.old or '–'} → {change.new}" for change in each.changes.values()]
        change = ", ".join([say(f"roster.change_{each.change}").render(lang), *changes])
        rows.append([each.login, each.name, each.student_id, each.email, each.lab_group, change])
    print_rows(rows)
    counts = Counter(str(each.change) for each in result.students)
    new, updated = counts["new"] + counts["enrolled"], counts["updated"]
    closing = [
        say("roster.unused_columns", columns=result.unused_columns) if result.unused_columns else None,
        say("roster.not_listed", logins=result.not_listed) if result.not_listed else None,
        say("roster.summary", total=len(rows), new=new, updated=updated, unchanged=len(rows) - new - updated),
        say("roster.dry_run") if result.dry_run else None,
    ]
    print("", *result.notes, *(message.render(lang) for message in closing if message), sep="\n")
