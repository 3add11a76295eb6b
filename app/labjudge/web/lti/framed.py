"""Pages that a platform shows inside its own."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from fastapi import Request, Response

from labjudge.domain.errors import Refusal
from labjudge.web.errors import status_of
from labjudge.web.pages.browser.headers import CONTENT_SECURITY_POLICY
from labjudge.web.pages.rendering import environment, language_of


def framed(
    request: Request, template: str, /, *, status_code: int = 200, posts_to: str = "", **context: Any
) -> Response:
    """Any site may frame it, as it shows and does nothing by the reader's cookies. `posts_to` is another origin."""
    policy = CONTENT_SECURITY_POLICY.replace("; frame-ancestors 'none'", "")
    policy = policy.replace("form-action 'self'", f"form-action {posts_to}") if posts_to else policy
    page = environment(language_of(request)).get_template(f"lti/{template}").render(context)
    return Response(page, status_code, {"Content-Security-Policy": policy}, "text/html")


def refusing_in_frame(route: Callable[..., Response]) -> Callable[..., Response]:
    """The usual error page would leave a frame blank. The route takes `request`."""

    @wraps(route)
    def answer(**arguments: Any) -> Response:
        try:
            return route(**arguments)
        except Refusal as refusal:
            return framed(arguments["request"], "refused.html", status_code=status_of(refusal), message=refusal.message)

    return answer
