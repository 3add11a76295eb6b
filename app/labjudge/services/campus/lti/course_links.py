"""Linking a course to a platform's, and choosing the assignment that an activity there stands for."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.lti import CourseLink, LineItem
from labjudge.db.tables.people import CredentialKind
from labjudge.domain.errors import Conflict, Forbidden, NotFound
from labjudge.domain.messages import Lang
from labjudge.services import audit
from labjudge.services.access import OPERATOR, Actor, is_visible, managed_course, membership, staff_assignment
from labjudge.services.accounts.credentials import revoke
from labjudge.services.accounts.links import can_reach
from labjudge.services.assignments.assignments import assignments_of, title_of
from labjudge.services.campus.handshakes import StaleHandshake
from labjudge.services.campus.lti import vocabulary
from labjudge.services.campus.lti.launches import TEACHER, Launch, launch_under, platform_of
from labjudge.services.campus.lti.platforms import issuer_of
from labjudge.services.campus.lti.tool import sign, tool_addresses
from labjudge.services.campus.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM

# A platform makes the column only when the teacher has saved the activity.
_SAVING_AN_ACTIVITY = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Choice:
    slug: str
    title: str
    max_score: float
    visible: bool


@dataclass(frozen=True, slots=True)
class TeachersLaunch:
    platform: str
    context_title: str
    teacher: str
    is_choosing: bool
    course: str | None
    """None until the platform's course is linked."""
    assignment: str | None
    choices: list[Choice]


@dataclass(frozen=True, slots=True)
class DeepLink:
    """For the browser to post to the platform."""

    return_url: str
    token: str


def link_of(db: Db, launch: Launch) -> CourseLink | None:
    return db.scalar(select(CourseLink).filter_by(platform_id=launch.platform_id, context_id=launch.context_id))


def linked(db: Db, course: Course) -> CourseLink:
    if (link := db.get(CourseLink, course.id)) is None:
        raise Conflict("lti.course_not_linked", course=course.slug)
    return link


def assignment_called(db: Db, link: CourseLink, slug: str) -> Assignment | None:
    try:
        return staff_assignment(db, OPERATOR, link.course.slug, slug)
    except NotFound:
        return None


def note_addresses(db: Db, launch: Launch) -> None:
    """Each launch tells where the platform's services are, and which column belongs to its activity."""
    with db.writing():
        if link := link_of(db, launch):
            link.title = launch.context_title
            link.members_url = launch.members_url or link.members_url
            link.line_items_url = launch.line_items_url or link.line_items_url
            if launch.line_item_url and (assignment := assignment_called(db, link, launch.assignment)):
                column = {"course_id": link.course_id, "url": launch.line_item_url}
                new = db.insert(LineItem).values(**column, assignment_id=assignment.id)
                db.execute(new.on_conflict_do_update(index_elements=[*column], set_={"assignment_id": assignment.id}))


def teachers_launch(db: Db, ticket: str, lang: Lang = "en") -> TeachersLaunch:
    launch = launch_under(db, TEACHER, ticket)
    link = link_of(db, launch)
    assignment = assignment_called(db, link, launch.assignment) if link else None
    offered = assignments_of(db, link.course) if link else []
    return TeachersLaunch(
        platform=platform_of(db, launch.platform_id).name,
        context_title=launch.context_title,
        teacher=launch.person.name or launch.person.email or launch.person.subject,
        is_choosing=launch.deep_linking is not None,
        course=link.course.slug if link else None,
        assignment=assignment.slug if assignment else None,
        choices=[Choice(each.slug, title_of(each, lang), each.max_score, is_visible(each)) for each in offered],
    )


def linkable_courses(db: Db, actor: Actor) -> list[tuple[str, str]]:
    """The short name and title of each."""
    free = select(Course).where(~Course.archived, Course.id.not_in(select(CourseLink.course_id))).order_by(Course.title)
    return [(course.slug, course.title) for course in db.scalars(free) if actor.manages(course.id)]


def link_course(db: Db, actor: Actor, course: str, ticket: str) -> None:
    """It takes both a teacher's launch from that course of the platform, and someone who manages this one."""
    try:
        with db.writing():
            launch, course_id = launch_under(db, TEACHER, ticket), managed_course(db, actor, course).id
            platform = platform_of(db, launch.platform_id)
            db.add(CourseLink(course_id=course_id, platform_id=platform.id, context_id=launch.context_id, title=""))
            audit.record(db, actor, "course.linked", course_id, platform=platform.name, title=launch.context_title)
            note_addresses(db, launch)
    except IntegrityError:
        raise Conflict("lti.already_linked") from None


def unlink_course(db: Db, actor: Actor, course: str) -> None:
    """Students stay enrolled, and the platform keeps the grades that it has."""
    with db.writing():
        link = linked(db, managed_course(db, actor, course))
        audit.record(db, actor, "course.unlinked", link.course_id, platform=link.platform.name, title=link.title)
        db.execute(delete(CourseLink).where(CourseLink.course_id == link.course_id))


def disconnect_student(db: Db, actor: Actor, course: str, login: str) -> None:
    """For an account that was connected to the wrong user of the platform. Its sessions and tokens end too."""
    with db.writing():
        found = managed_course(db, actor, course)
        link, user = linked(db, found), membership(db, actor, found, login).user
        if not can_reach(db, actor, user.id):
            raise Forbidden("accounts.out_of_reach", login=user.login)
        if not issuer_of(link.platform).disconnect(db, actor, user.id, found.id):
            raise NotFound("lti.not_connected_login", login=user.login)
        revoke(db, user.id, CredentialKind.SESSION, CredentialKind.TOKEN)


def choose_assignment(db: Db, ticket: str, slug: str, base_url: str, lang: Lang = "en") -> DeepLink:
    with db.writing():
        launch = launch_under(db, TEACHER, ticket)
        link = link_of(db, launch)
        if link is None or launch.deep_linking is None:
            raise StaleHandshake
        assignment = staff_assignment(db, OPERATOR, link.course.slug, slug)
        link.line_items_due_at = now() + _SAVING_AN_ACTIVITY
    title = title_of(assignment, lang)
    activity: dict[str, object] = {
        "type": "ltiResourceLink",
        "title": title,
        "url": tool_addresses(db, base_url).launch_url,
        "custom": {vocabulary.ASSIGNMENT_PARAMETER: assignment.slug},
        "window": {"targetName": "_blank"},
    }
    if assignment.max_score > 0:
        resource = vocabulary.RESOURCE_PREFIX + assignment.slug
        activity["lineItem"] = {"label": title, "scoreMaximum": assignment.max_score, "resourceId": resource}
    claims = {
        "iss": link.platform.client_id,
        "aud": link.platform.issuer,
        "nonce": secrets.token_urlsafe(16),
        CLAIM + "deployment_id": launch.deployment,
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": vocabulary.VERSION,
        DEEP_LINKING_CLAIM + "content_items": [activity],
    }
    if "data" in launch.deep_linking:
        claims[DEEP_LINKING_CLAIM + "data"] = launch.deep_linking["data"]
    return DeepLink(launch.deep_linking["deep_link_return_url"], sign(db, claims))
