"""`labjudge course`."""

from typing import Annotated

import typer

from labjudge.cli.language import LangOption
from labjudge.cli.site import print_rows, site_db, tell

app = typer.Typer(help="Add and change courses.\n\nExample: labjudge course add algo --title Algorithms")

Slug = Annotated[str, typer.Argument(metavar="COURSE", help="A short name, used in addresses.")]
Title = Annotated[str | None, typer.Option("--title", help="The name that its pages show.")]
TimeZone = Annotated[str | None, typer.Option("--time-zone", help="That of its deadlines, as in Europe/Warsaw.")]


@app.command()
def add(slug: Slug, title: Title = None, time_zone: TimeZone = None, lang: LangOption = None) -> None:
    """Create a course.

    Example: labjudge course add algo --title Algorithms --time-zone Europe/Warsaw
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.courses.courses import create_course

    with site_db() as db:
        course = create_course(db, OPERATOR, slug, title or "", time_zone)
    tell("site.course_added", course=course.slug, zone=course.time_zone)


@app.command("set")
def change(slug: Slug, title: Title = None, time_zone: TimeZone = None, lang: LangOption = None) -> None:
    """Change a course's title or time zone. Deadlines keep their instants.

    Example: labjudge course set lab --title "Programming 1"
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.courses.courses import CourseChanges, update_course

    changes: CourseChanges = {}
    if title is not None:
        changes["title"] = title
    if time_zone is not None:
        changes["time_zone"] = time_zone
    with site_db() as db:
        update_course(db, OPERATOR, slug, changes)
    tell("site.saved")


@app.command("list")
def show(lang: LangOption = None) -> None:
    """List the courses: short name, time zone, title.

    Example: labjudge course list
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.courses.courses import list_courses
    from labjudge.services.paging import EVERYTHING

    with site_db() as db:
        print_rows((one.slug, one.time_zone, one.title) for one in list_courses(db, OPERATOR, EVERYTHING).items)
