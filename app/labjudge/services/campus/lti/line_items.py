"""Finding the gradebook's columns that belong to assignments, without waiting for someone to launch each."""

from urllib.parse import urlsplit

from pydantic import BaseModel, Field, RootModel
from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.lti import CourseLink, LineItem
from labjudge.services.campus.lti.calls import Service
from labjudge.services.campus.lti.course_links import assignment_called
from labjudge.services.campus.lti.vocabulary import LINE_ITEMS_SCOPE, RESOURCE_PREFIX
from labjudge.services.campus.remote import parsed

_MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"


class _Listed(BaseModel, defer_build=True):
    id: str = Field(pattern=r"^https?://[!-~]+$")
    resource: str | None = Field(default=None, alias="resourceId")


class _Listing(RootModel[list[_Listed]], defer_build=True):
    pass


def find_line_items(db: Db, link: CourseLink, url: str) -> None:
    """One that is no longer listed is forgotten. One that is known keeps its assignment, which a launch tells best."""
    known = select(LineItem).where(LineItem.course_id == link.course_id)
    earlier = {item.id for item in db.scalars(known)}
    pages = Service(db, link.platform, LINE_ITEMS_SCOPE).pages(url, _MEDIA_TYPE)
    listed = {urlsplit(item.id).path: item for page in pages for item in parsed(_Listing, page).root}
    with db.writing():
        paths = set()
        for item in db.scalars(known).all():
            paths.add(path := urlsplit(item.url).path)
            if path not in listed and item.id in earlier:
                db.delete(item)
        for path, new in listed.items():
            is_ours = new.resource and new.resource.startswith(RESOURCE_PREFIX) and path not in paths
            slug = (new.resource or "").removeprefix(RESOURCE_PREFIX)
            if is_ours and (assignment := assignment_called(db, link, slug)):
                values = {"course_id": link.course_id, "url": new.id, "assignment_id": assignment.id}
                db.execute(db.insert(LineItem).values(values).on_conflict_do_nothing())
