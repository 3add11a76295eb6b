"""A form that would move scores first says whose, and by how much."""

from fastapi import Response

from labjudge.domain.messages import LANGS, Message, say, verbatim
from labjudge.services.standings.previews import Change, ScorePreview, change_if
from labjudge.web.pages.browser import csrf
from labjudge.web.pages.rendering import FORM_ID
from labjudge.web.pages.staff.forms import Form
from labjudge.web.pages.staff.visit import Visit

_SEEN = "scores_seen"
_NOT_SENT_AGAIN = (_SEEN, csrf.FIELD, FORM_ID)


def change_or_ask(
    visit: Visit, form: Form, change: Change, back: str, warning: Message | None = None
) -> Response | None:
    """Makes the change and returns None; or, if it moves a score or has a warning, returns a page that asks first.

    That page sends the same form again, without its files. If by then other scores would move, it asks anew.
    `back` is where Cancel leads, below the course's staff pages.
    """
    seen = form.text(_SEEN)

    def agreed(preview: ScorePreview) -> bool:
        return seen == preview.digest or not (preview.scores or warning)

    preview = change_if(*visit.in_course, change, agreed)
    if agreed(preview):
        return None
    sent = [(name, value) for name in form.fields if name not in _NOT_SENT_AGAIN for value in form.texts(name)]
    return visit.render(
        "confirm_scores.html",
        "scores",
        moves=preview.scores,
        warning=warning,
        asked_before=bool(seen),
        fields=[*sent, (_SEEN, preview.digest)],
        action=visit.request.scope["path"],
        back=visit.home + back,
    )


def saved(visit: Visit, page: str, warnings: list[Message]) -> Response:
    """Leads to the page, and says that the form is saved. A warning names what of it will not do as one might think."""
    sentences = [say("staff.saved"), *warnings]
    words = verbatim(*(" ".join(each.render(lang) for each in sentences) for lang in LANGS))
    return visit.go_to(page, words, "warn" if warnings else "ok")
