"""`labjudge assignment`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.site import CourseOption, change_and_tell_scores, print_rows, site_db, tell
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.domain.text import printable

if TYPE_CHECKING:
    from labjudge.services.assignments.publishing import VersionView

app = typer.Typer(help="Publish problems in a course.\n\nExample: labjudge assignment add queens ./queens --course lab")

Slug = Annotated[str, typer.Argument(metavar="SLUG", help="The assignment's short name, used in addresses.")]
ProblemName = Annotated[str, typer.Argument(metavar="PROBLEM", help="A bundled name, a folder or a zip.")]
_NONE = "none"


@app.command()
def add(
    slug: Slug,
    problem: ProblemName,
    course: CourseOption = "lab",
    hidden: Annotated[bool, typer.Option("--hidden", help="Keep it from students until `set --visible`.")] = False,
    lang: LangOption = None,
) -> None:
    """Verify a problem, store it whole, and publish it as a new assignment.

    Example: labjudge assignment add queens ./queens --course lab
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.publishing import add_assignment

    with site_db() as db, _verifying() as progress:
        version = add_assignment(
            db, OPERATOR, course, slug, _located(problem), hidden=hidden, progress=progress, lang=chosen_language()
        )
    _announce("site.assignment_added", version, slug, course)


@app.command()
def replace(
    slug: Slug,
    problem: ProblemName,
    course: CourseOption = "lab",
    draft: Annotated[
        bool, typer.Option("--draft", help="Store it without publishing it, to try it in a rejudge.")
    ] = False,
    lang: LangOption = None,
) -> None:
    """Verify a new version of an assignment's problem, and publish it. No score changes until a rejudge is applied.

    Example: labjudge assignment replace queens ./queens
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.publishing import add_version

    with site_db() as db, _verifying() as progress:
        version = add_version(
            db, OPERATOR, course, slug, _located(problem), publish=not draft, progress=progress, lang=chosen_language()
        )
    _announce("site.published" if version.published else "site.drafted", version, slug, course)


@app.command()
def versions(slug: Slug, course: CourseOption = "lab", lang: LangOption = None) -> None:
    """List an assignment's versions, newest first. A star marks the published one.

    Example: labjudge assignment versions samotnik
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.publishing import list_versions
    from labjudge.services.paging import EVERYTHING

    with site_db() as db:
        found = list_versions(db, OPERATOR, course, slug, EVERYTHING).items
    print_rows((one.digest, f"{one.created_at:%Y-%m-%d %H:%M %Z}", "*" if one.published else " ") for one in found)


@app.command()
def publish(
    slug: Slug,
    digest: Annotated[str, typer.Argument(help="As `versions` lists it.")],
    course: CourseOption = "lab",
    lang: LangOption = None,
) -> None:
    """Publish a stored version: a draft, or an earlier one.

    Example: labjudge assignment publish queens DIGEST
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.publishing import publish_version

    with site_db() as db:
        _announce(
            "site.published", publish_version(db, OPERATOR, course, slug, digest, chosen_language()), slug, course
        )


@app.command("list")
def show(course: CourseOption = "lab", lang: LangOption = None) -> None:
    """List a course's assignments: short name, points, deadline, title.

    Example: labjudge assignment list --course lab
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.assignments import list_assignments
    from labjudge.services.paging import EVERYTHING
    from labjudge.services.times import spelled

    with site_db() as db:
        found = list_assignments(db, OPERATOR, course, EVERYTHING, chosen_language()).items
    print_rows(
        (one.slug, f"{one.max_score:g}", one.deadline and spelled(one.deadline, one.time_zone), printable(one.title))
        for one in found
    )


@app.command("set")
def change(
    slug: Slug,
    course: CourseOption = "lab",
    title: Annotated[str | None, typer.Option(help="In place of the problem's own.")] = None,
    hidden: Annotated[bool | None, typer.Option("--hidden/--visible", help="Whether it exists only for staff.")] = None,
    opens_at: Annotated[str | None, typer.Option(metavar="TIME|none", help="When students first see it.")] = None,
    deadline: Annotated[str | None, typer.Option(metavar="TIME|none", help="Later uploads are late.")] = None,
    group_deadline: Annotated[
        list[str] | None, typer.Option(metavar="GROUP=TIME", help="A lab group's own deadline, or GROUP=none.")
    ] = None,
    accept_late: Annotated[
        bool | None, typer.Option("--accept-late/--refuse-late", help="What to do with a late upload.")
    ] = None,
    late_penalty: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Taken off a late submission's score.")
    ] = None,
    late_penalty_per: Annotated[
        Literal["once", "day", "hour"] | None,
        typer.Option(metavar="PERIOD", help="Take it `once`, or for each `day` or `hour` begun."),
    ] = None,
    attempt_limit: Annotated[int | None, typer.Option(help="0 for no limit.")] = None,
    counting: Annotated[Literal["best", "last"] | None, typer.Option(help="Which submission counts.")] = None,
    languages: Annotated[str | None, typer.Option(metavar="c,pascal|all", help="Those that students may use.")] = None,
    feedback: Annotated[
        Literal["score", "tests", "full"] | None,
        typer.Option(metavar="LEVEL", help="Students see the `score`, also the `tests`, or the `full` report."),
    ] = None,
    line_to_change: Annotated[
        Literal["on", "off"] | None,
        typer.Option(metavar="on|off", help="Name the line that a small edit would mend."),
    ] = None,
    results_at: Annotated[
        str | None, typer.Option(metavar="TIME|none", help="Until then students see only the samples' results.")
    ] = None,
    hold_results: Annotated[
        bool | None, typer.Option("--hold-results/--no-hold-results", help="The same until `assignment release`.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="As in duplicates=once.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Change an assignment's settings, and print them all. Times are in the course's time zone.

    Example: labjudge assignment set samotnik --deadline "2027-03-28 23:59" --late-penalty 10 --late-penalty-per day
    """
    from pydantic import TypeAdapter

    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.assignment_settings import SettingsChanges, get_settings, update_settings
    from labjudge.services.assignments.releases import warning_about
    from labjudge.services.courses.courses import get_course
    from labjudge.services.times import parse_time

    def time(text: str, day_ends: bool = True) -> object:
        return None if text.lower() == _NONE else parse_time(text, day_ends=day_ends)

    plain = {
        "title": title, "hidden": hidden, "accept_late": accept_late, "late_penalty": late_penalty,
        "late_penalty_per": late_penalty_per, "counting": counting, "feedback": feedback,
        "line_to_change": None if line_to_change is None else line_to_change == "on", "results_on_hold": hold_results,
    }  # fmt: skip
    changes: dict[str, object] = {key: value for key, value in plain.items() if value is not None}
    if opens_at is not None:
        changes["opens_at"] = time(opens_at, day_ends=False)
    if deadline is not None:
        changes["deadline"] = time(deadline)
    if results_at is not None:
        changes["results_at"] = time(results_at)
    if attempt_limit is not None:
        changes["attempt_limit"] = attempt_limit or None
    if languages is not None:
        changes["languages"] = None if languages == "all" else languages.lower().replace(",", " ").split()
    changes["group_deadlines"] = {group: time(text) for group, text in _pairs(group_deadline).items()}
    changes["problem_settings"] = _pairs(setting)
    checked = TypeAdapter(SettingsChanges).validate_python(changes)
    with site_db() as db:
        get_settings(db, OPERATOR, course, slug)  # unpacks the problem before the lock is taken
        change_and_tell_scores(db, course, lambda: update_settings(db, OPERATOR, course, slug, checked))
        settings = get_settings(db, OPERATOR, course, slug)
        zone = get_course(db, OPERATOR, course).time_zone
    names = [name for name in settings.__dataclass_fields__ if name not in ("problem_choices", "due_after_release")]
    print_rows((name, _spelled(getattr(settings, name), zone)) for name in names)
    if settings.due_after_release:
        print(printable(warning_about(settings.due_after_release).render(chosen_language())), file=sys.stderr)


@app.command()
def release(
    slug: Slug,
    course: CourseOption = "lab",
    anyway: Annotated[bool, typer.Option("--anyway", help="Even if some students' deadlines have not passed.")] = False,
    lang: LangOption = None,
) -> None:
    """Show students their withheld results now.

    Example: labjudge assignment release exam
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.assignments.assignments import get_assignment
    from labjudge.services.assignments.releases import release_results, still_working, warning_about

    with site_db() as db:
        withheld = get_assignment(db, OPERATOR, course, slug).withheld
        if withheld and not anyway and (working := still_working(db, OPERATOR, course, slug)):
            raise Refusal("releases.not_yet", warning=warning_about(working))
        release_results(db, OPERATOR, course, slug)
    tell("releases.released" if withheld else "releases.not_withheld", slug=slug)


def _pairs(words: list[str] | None) -> dict[str, str]:
    for word in words or ():
        if "=" not in word:
            raise Refusal("site.not_a_pair", word=word)
    return dict(word.rsplit("=", 1) for word in words or ())


def _spelled(value: Any, zone: str) -> str:
    from datetime import datetime

    from labjudge.services.times import spelled

    if isinstance(value, dict):
        return ", ".join(f"{key}={_spelled(each, zone)}" for key, each in value.items())
    if isinstance(value, tuple):
        return ", ".join(value)
    return spelled(value, zone) if isinstance(value, datetime) else "" if value is None else str(value)


def _located(problem: str) -> str | Path:
    from labjudge.problems.loading import bundled_names

    return problem if problem in bundled_names() else Path(problem)


@contextmanager
def _verifying() -> Iterator[Callable[[int, int], None] | None]:
    from labjudge.cli.output.progress import progress_bar
    from labjudge.services.assignments.versions import Unverified

    try:
        with progress_bar(say("site.verifying")) as progress:
            yield progress
    except Unverified as refusal:
        for finding in refusal.problems:
            print(printable(finding.render(chosen_language())), file=sys.stderr)
        raise


def _announce(code: str, version: "VersionView", slug: str, course: str) -> None:
    for finding in version.findings:
        print(printable(finding), file=sys.stderr)
    tell(code, slug=slug, course=course, digest=version.digest)
