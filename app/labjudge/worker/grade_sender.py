"""Sending grades to LTI platforms, which a worker does in a thread apart, so that a slow platform delays no grading."""

from collections.abc import Callable

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.lti import CourseLink

LOOK_FOR_GRADES_SECONDS = 3


def send_due_grades(db: Db, should_stop: Callable[[], bool]) -> None:
    if db.scalar(select(CourseLink.course_id).limit(1)) is not None:
        from labjudge.services.campus.lti.sending import send_grades  # a site without LTI never loads it

        send_grades(db, should_stop)
