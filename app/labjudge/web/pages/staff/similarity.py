"""An assignment's alike programs, and one pair of them side by side."""

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.similarity.evidence import get_evidence
from labjudge.services.similarity.overview import CheckStatus, get_check, start_check
from labjudge.services.similarity.pairs import PairChoice, list_clusters, list_pairs, review_pair
from labjudge.web.pages.display.side_by_side import marked_files, spread_chart
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, page_of

router = APIRouter(prefix=PREFIX + "/assignments/{slug}/similarity")

_PAIRS_PER_PAGE = 25


@router.get("")
def similarity_page(
    visit: StaffVisit, slug: str, group: ChosenGroup = "", show: PairChoice = PairChoice.OPEN, page: PageNumber = 1
) -> Response:
    check = get_check(*visit.in_course, slug, visit.lang)
    return visit.render(
        "similarity.html",
        "dashboard",
        assignment=visit.assignment(slug),
        check=check,
        chart=spread_chart(check.spread) if check.spread else None,
        pairs=list_pairs(*visit.in_course, slug, page_of(page, _PAIRS_PER_PAGE), lab_group=group, show=show),
        clusters=list_clusters(*visit.in_course, slug, lab_group=group),
        groups=visit.lab_groups(),
        group=group,
        show=show,
    )


@router.post("")
def compare_programs(visit: StaffVisit, slug: str) -> Response:
    start_check(*visit.in_course, slug)
    return visit.go_to(f"/assignments/{slug}/similarity")


@router.get("/progress")
def similarity_progress(visit: StaffVisit, slug: str) -> Response:
    check = get_check(*visit.in_course, slug, visit.lang)
    if check.status not in (CheckStatus.QUEUED, CheckStatus.RUNNING):
        return Response(headers={"HX-Refresh": "true"})
    return visit.render("similarity_progress.html", "dashboard", assignment=visit.assignment(slug), check=check)


@router.get("/pairs/{pair}")
def pair_page(visit: StaffVisit, slug: str, pair: str) -> Response:
    evidence = get_evidence(*visit.in_course, slug, pair)
    sides = {
        side: marked_files(program.files, program.language, evidence.passages or [], side)
        for side, program in (("a", evidence.a), ("b", evidence.b))
        if program
    }
    return visit.render("pair.html", "dashboard", assignment=visit.assignment(slug), evidence=evidence, sides=sides)


@router.post("/pairs/{pair}")
@edits(pair_page)
def save_pair_review(visit: StaffVisit, slug: str, pair: str, form: SentForm) -> Response:
    dismissed = {"dismiss": True, "restore": False}.get(form.text("decision"))
    try:
        review_pair(*visit.in_course, slug, pair, dismissed=dismissed, note=form.text("note"))
    except Refusal as refusal:
        return pair_page(visit.refusing(form, refusal), slug, pair)
    done = say("staff_similarity.was_dismissed" if dismissed else "staff_similarity.saved")
    return visit.go_to(f"/assignments/{slug}/similarity", done)
