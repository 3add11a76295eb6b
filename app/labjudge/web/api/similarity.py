"""Alike programs in an assignment, for staff."""

from fastapi import APIRouter

from labjudge.services.paging import Page
from labjudge.services.similarity import evidence, overview, pairs
from labjudge.services.similarity.evidence import PairEvidence
from labjudge.services.similarity.overview import SimilarityView
from labjudge.services.similarity.pairs import Cluster, PairChoice, PairView
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language, Pages

router = APIRouter(prefix="/api/v1", tags=["teaching"])

_SIMILARITY = "/courses/{course}/assignments/{slug}/similarity"


class PairReview(Body):
    dismissed: bool | None = None
    note: str | None = None
    """Empty removes it."""


@router.post(_SIMILARITY, status_code=202)
def start_similarity_check(db: Db, actor: Caller, lang: Language, course: str, slug: str) -> SimilarityView:
    """Queue a comparison of the class's programs, unless one is under way. It changes no score."""
    return overview.start_check(db, actor, course, slug, lang)


@router.get(_SIMILARITY)
def get_similarity_check(db: Db, actor: Caller, lang: Language, course: str, slug: str) -> SimilarityView:
    """How far the comparison is, and how alike the class's programs usually are."""
    return overview.get_check(db, actor, course, slug, lang)


@router.get(f"{_SIMILARITY}/pairs")
def list_similar_pairs(
    db: Db,
    actor: Caller,
    paging: Pages,
    course: str,
    slug: str,
    lab_group: str | None = None,
    show: PairChoice = PairChoice.OPEN,
) -> Page[PairView]:
    """The most alike first. Similarity is evidence, not proof."""
    return pairs.list_pairs(db, actor, course, slug, paging, lab_group=lab_group, show=show)


@router.get(f"{_SIMILARITY}/clusters")
def list_similar_clusters(
    db: Db, actor: Caller, paging: Pages, course: str, slug: str, lab_group: str | None = None
) -> Page[Cluster]:
    """Three or more students who are joined by pairs that stand out."""
    return paging.of(pairs.list_clusters(db, actor, course, slug, lab_group=lab_group))


@router.get(f"{_SIMILARITY}/pairs/{{pair}}")
def get_similar_pair(db: Db, actor: Caller, course: str, slug: str, pair: str) -> PairEvidence:
    """Both programs, their matching passages, and the rare wrong outputs that they share."""
    return evidence.get_evidence(db, actor, course, slug, pair)


@router.patch(f"{_SIMILARITY}/pairs/{{pair}}")
def review_similar_pair(db: Db, actor: Caller, course: str, slug: str, pair: str, review: PairReview) -> PairView:
    """Dismiss it, restore it or note it. Students see none of this."""
    return pairs.review_pair(db, actor, course, slug, pair, dismissed=review.dismissed, note=review.note)
