"""For load balancers and monitoring."""

import secrets
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, PROCESS_COLLECTOR, Metric, generate_latest
from sqlalchemy import select

from labjudge.db.tables.jobs import WorkerRecord
from labjudge.domain.errors import NotFound, Unauthenticated
from labjudge.services.site.metrics import site_metrics
from labjudge.web.dependencies import Db
from labjudge.web.observing import REQUEST_SECONDS

router = APIRouter(tags=["operation"])

_BEARER = HTTPBearer(auto_error=False, scheme_name="metrics", description="The value of LABJUDGE_METRICS_TOKEN.")


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok"]


@dataclass(frozen=True, slots=True)
class _Collected:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


@router.get("/healthz")
def health(db: Db) -> Health:
    """200 if the server can read its database, and so take uploads; otherwise 503. It needs no token."""
    db.execute(select(WorkerRecord.id).limit(1)).all()
    return Health("ok")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(db: Db, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Response:
    """In Prometheus's text format. 404 unless the server has a metrics token."""
    token = db.settings.metrics_token
    if token is None:
        raise NotFound("operations.metrics_off")
    if not bearer or not secrets.compare_digest(bearer.credentials.encode(), token.get_secret_value().encode()):
        raise Unauthenticated("operations.metrics_token")
    collected = _Collected([*site_metrics(db), *REQUEST_SECONDS.collect(), *PROCESS_COLLECTOR.collect()])
    return Response(generate_latest(collected), media_type=CONTENT_TYPE_PLAIN_0_0_4)
