"""What is new for a student."""

from fastapi import APIRouter

from labjudge.services.teaching import news
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language

router = APIRouter(prefix="/api/v1/courses/{course}/news", tags=["news"])


class SeenNews(Body):
    digest: str
    """From the list that you have read."""


@router.get("")
def get_news(db: Db, actor: Caller, lang: Language, course: str) -> news.News:
    """Since your last visit to the course's page, or since you last sent `seen`. Staff have none."""
    return news.get_news(db, actor, course, lang)


@router.post("/seen")
def dismiss_news(db: Db, actor: Caller, lang: Language, course: str, body: SeenNews) -> news.News:
    """Answers with what is still new: nothing or, if more has happened since that list, all of it."""
    news.record_visit(db, actor, course, body.digest, dismiss=True)
    return news.get_news(db, actor, course, lang)
