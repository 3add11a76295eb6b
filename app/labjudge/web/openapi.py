"""The API's description, and a page for trying it that loads nothing from another host."""

from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from labjudge.web.errors import MEDIA_TYPE, ProblemDetails

DESCRIPTION = """\
Press **Authorize** and paste a token from your account page, or from `labjudge token create`.

Errors are problem details (RFC 9457). Lists take `limit` and `offset`. Times come in UTC; one that is sent without an
offset is read in the course's time zone. Words come in English or Polish, by `lang` or `Accept-Language`.

Any request with an `Idempotency-Key` header is done once, however often it is sent. One with `If-Match` is
refused if the `ETag` of what it changes is no longer that.
"""
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>labjudge API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/static/swagger-ui.css">
<div id="api"></div>
<script src="/docs/static/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>
"""
_START = 'SwaggerUIBundle({url: "/openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null});\n'
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def install_openapi(app: FastAPI) -> None:
    generate = app.openapi

    def described() -> dict[str, Any]:
        return app.openapi_schema or _with_problem_details(generate())

    app.openapi = described  # type: ignore[method-assign]
    app.get("/docs", include_in_schema=False)(_page)
    app.get("/docs/start.js", include_in_schema=False)(_start)
    app.mount("/docs/static", StaticFiles(directory=str(files("fastapi_offline") / "static")))


async def _page() -> HTMLResponse:
    return HTMLResponse(_PAGE, headers={"Content-Security-Policy": _POLICY})


async def _start() -> Response:
    return Response(_START, media_type="text/javascript")


def _with_problem_details(document: dict[str, Any]) -> dict[str, Any]:
    """In place of FastAPI's own shape for errors, which is never sent."""
    schemas = document["components"]["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    schemas["ProblemDetails"] = ProblemDetails.model_json_schema(mode="serialization")
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = {"description": "Refused; nothing was changed.", "content": content}
            operation["responses"]["5XX"] = {"description": "The server cannot do it now.", "content": content}
    return document
