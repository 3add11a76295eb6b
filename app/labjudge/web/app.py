"""The web application: the API and the pages, over one database."""

import importlib
import pkgutil

from fastapi import APIRouter, Depends, FastAPI
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from labjudge import __version__
from labjudge.db.database import Database
from labjudge.web import api
from labjudge.web.bodies import BodyLimit
from labjudge.web.errors import install_error_handlers
from labjudge.web.lti import routes as lti
from labjudge.web.observing import Observing
from labjudge.web.openapi import DESCRIPTION, install_openapi
from labjudge.web.pages.site import install_pages
from labjudge.web.preconditions import EntityTags, honour_if_match
from labjudge.web.repeats import Repeats, honour_idempotency_key


def create_app(database: Database) -> FastAPI:
    app = FastAPI(
        title="labjudge",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.database = database
    guards = [Depends(honour_idempotency_key), Depends(honour_if_match, scope="function")]
    for router in api_routers():
        app.include_router(router, dependencies=guards)
    install_openapi(app)
    install_error_handlers(app)
    app.add_middleware(EntityTags)
    app.add_middleware(Repeats)
    app.add_middleware(BodyLimit)
    install_pages(app)
    app.include_router(lti.router)
    app.add_middleware(Observing)
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=database.settings.trusted_proxies)
    return app


def api_routers() -> list[APIRouter]:
    """The `router` of each module in `web/api/` that has one."""
    modules = (importlib.import_module(f"{api.__name__}.{found.name}") for found in pkgutil.iter_modules(api.__path__))
    return [module.router for module in modules if hasattr(module, "router")]
