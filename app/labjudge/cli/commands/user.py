"""`labjudge user`."""

from typing import Annotated, Literal

import typer

from labjudge.cli.language import LangOption
from labjudge.cli.site import CourseOption, change_and_tell_scores, print_rows, site_db, tell

app = typer.Typer(help="Add and change users.\n\nExample: labjudge user add anna --role student --course lab")

Login = Annotated[str, typer.Argument(metavar="NAME", help="The login.")]
Name = Annotated[str | None, typer.Option("--name", help="The full name.")]
Email = Annotated[str | None, typer.Option("--email", help="The e-mail address.")]
Group = Annotated[str | None, typer.Option("--group", help="The lab group.")]
StudentId = Annotated[str | None, typer.Option("--student-id", help="The student number.")]
Confirm = Annotated[bool, typer.Option("--confirm", help="Go ahead although the details seem to be another person's.")]

_DEFAULT_URL = "http://127.0.0.1:8000"


@app.command()
def add(
    login: Login,
    role: Annotated[
        Literal["student", "ta", "admin"], typer.Option(help="An admin is one in every course.")
    ] = "student",
    course: CourseOption = "lab",
    name: Name = None,
    email: Email = None,
    group: Group = None,
    student_id: StudentId = None,
    confirm: Confirm = False,
    lang: LangOption = None,
) -> None:
    """Add a user to a course. They set their own password, through `labjudge user link`.

    Example: labjudge user add anna --role student --course lab --name "Anna Nowak" --group A
    """
    from labjudge.db.tables.people import Role
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts import users
    from labjudge.services.courses import people

    with site_db() as db:
        if role == "admin":
            tell(
                "site.admin_added", login=users.add_admin(db, OPERATOR, login, name or "", email, confirm=confirm).login
            )
            return
        person = people.add_person(
            db,
            OPERATOR,
            course,
            login,
            Role(role),
            name=name or "",
            email=email,
            lab_group=group,
            student_id=student_id,
            confirm=confirm,
        )
    tell("site.person_added", login=person.login, course=course, role=role)


@app.command("set")
def change(
    login: Login,
    course: CourseOption = "lab",
    role: Annotated[Literal["student", "ta"] | None, typer.Option(help="Their role in the course.")] = None,
    name: Name = None,
    email: Email = None,
    group: Group = None,
    student_id: StudentId = None,
    active: Annotated[
        bool | None, typer.Option("--active/--inactive", help="Whether they are still in the course.")
    ] = None,
    confirm: Confirm = False,
    lang: LangOption = None,
) -> None:
    """Change a user in a course. An empty value clears a field.

    Example: labjudge user set anna --group B
    """
    from typing import cast

    from labjudge.services.access import OPERATOR
    from labjudge.services.courses import people

    given = {"role": role, "name": name, "email": email, "lab_group": group, "student_id": student_id, "active": active}
    changes = cast(people.PersonChanges, {key: value for key, value in given.items() if value is not None})
    with site_db() as db:
        change_and_tell_scores(
            db, course, lambda: people.update_person(db, OPERATOR, course, login, changes, confirm=confirm)
        )
    tell("site.saved")


@app.command()
def link(
    login: Login,
    url: Annotated[str, typer.Option(help="The site's address, unless LABJUDGE_PUBLIC_URL is set.")] = _DEFAULT_URL,
    lang: LangOption = None,
) -> None:
    """Print a one-time link with which the user sets a first or forgotten password.

    Example: labjudge user link anna
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.links import create_link

    with site_db() as db:
        print(create_link(db, OPERATOR, None, login, url).url)


@app.command()
def demote(login: Login, lang: LangOption = None) -> None:
    """Make an admin an ordinary user, who keeps their roles in courses.

    Example: labjudge user demote admin
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.users import remove_admin

    with site_db() as db:
        remove_admin(db, OPERATOR, login)
    tell("site.saved")


@app.command("list")
def show(course: CourseOption = "lab", lang: LangOption = None) -> None:
    """List a course's people, then the admins: login, role, lab group, student number, name.

    Example: labjudge user list --course lab
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.users import list_users
    from labjudge.services.courses.people import list_people
    from labjudge.services.paging import EVERYTHING

    with site_db() as db:
        people, users = list_people(db, OPERATOR, course, EVERYTHING).items, list_users(db, OPERATOR, EVERYTHING).items
    rows = [
        (one.login, one.role if one.active else "inactive", one.lab_group, one.student_id, one.name) for one in people
    ]
    print_rows([*rows, *((user.login, "admin", None, None, user.name) for user in users if user.admin)])
