"""An assignment's short name, and its place among the others."""

from sqlalchemy import delete

from labjudge.db.database import Db
from labjudge.db.tables.courses import FormerSlug
from labjudge.domain.errors import Refusal
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_assignment, managed_course
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.assignments.publishing import require_free_slug
from labjudge.services.names import clean_slug


def rename_assignment(db: Db, actor: Actor, course: str, slug: str, new_slug: str) -> str:
    """Returns the new short name. Every earlier one goes on working, and the assignment may take one back."""
    with db.writing():
        lock_course(db, managed_course(db, actor, course).id)
        assignment, new_slug = managed_assignment(db, actor, course, slug), clean_slug(new_slug)
        if new_slug != assignment.slug:
            db.execute(delete(FormerSlug).filter_by(assignment_id=assignment.id, slug=new_slug))
            require_free_slug(db, assignment.course, new_slug)
            db.add(FormerSlug(course_id=assignment.course_id, slug=assignment.slug, assignment_id=assignment.id))
            changed = audit.change(assignment, slug=new_slug)
            audit.record(db, actor, "assignment.renamed", assignment.course_id, assignment_id=assignment.id, **changed)
    return new_slug


def order_assignments(db: Db, actor: Actor, course: str, slugs: list[str]) -> list[str]:
    """Those that are not named follow, in the order that they had. Returns the whole order."""
    with db.writing():
        found = managed_course(db, actor, course)
        lock_course(db, found.id)
        before, first = assignments_of(db, found), []
        for slug in slugs:
            assignment = managed_assignment(db, actor, course, slug)
            if assignment in first:
                raise Refusal("assignments.named_twice", slug=assignment.slug)
            first.append(assignment)
        after = first + [each for each in before if each not in first]
        order = {"from": [each.slug for each in before], "to": [each.slug for each in after]}
        if after != before:
            for position, assignment in enumerate(after):
                assignment.position = position
            audit.record(db, actor, "assignments.ordered", found.id, order=order)
    return order["to"]
