"""Puts the pages into the application."""

import importlib
import inspect
import pkgutil
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from labjudge.domain.errors import LabjudgeError
from labjudge.web import pages
from labjudge.web.pages.access import guard_large_bodies
from labjudge.web.pages.browser.csrf import refuse_forgery
from labjudge.web.pages.browser.headers import SECURITY_HEADERS, SecurityHeaders
from labjudge.web.pages.errors import error_page
from labjudge.web.pages.rendering import STATIC
from labjudge.web.pages.repeats import do_form_once

_FOR_PROGRAMS = ("/api/", "/healthz", "/metrics", "/openapi.json")


def install_pages(app: FastAPI) -> None:
    """Call it after the API's error handlers are in place: they go on answering for the API's addresses."""
    guards = [Depends(guard_large_bodies), Depends(refuse_forgery), Depends(do_form_once)]
    for router in page_routers():
        app.include_router(router, dependencies=guards, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(SecurityHeaders)
    for kind in {LabjudgeError, HTTPException, RequestValidationError, Exception, *app.exception_handlers}:
        app.add_exception_handler(kind, _as_page_or(app.exception_handlers.get(kind)))


def page_routers() -> list[APIRouter]:
    names = (found.name for found in pkgutil.walk_packages(pages.__path__, f"{pages.__name__}."))
    return [module.router for module in map(importlib.import_module, names) if hasattr(module, "router")]


def _as_page_or(api_handler: Any) -> Any:
    async def handle(request: Request, error: Exception) -> Response:
        if not request.scope["path"].startswith(_FOR_PROGRAMS):
            page = await run_in_threadpool(error_page, request, error)
            page.headers.update(SECURITY_HEADERS)  # the answer to a crash is sent from outside every middleware
            return page
        if api_handler is None:
            raise error
        answer = api_handler(request, error)
        response: Response = await answer if inspect.isawaitable(answer) else answer
        return response

    return handle
