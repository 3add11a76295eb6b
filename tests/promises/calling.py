"""Calling the API of a site that is being recorded, or was."""

import time
from contextlib import contextmanager
from functools import cache

from starlette.testclient import TestClient

from labjudge.services.access import OPERATOR
from labjudge.services.accounts import tokens
from labjudge.web.app import create_app
from labjudge.worker.worker import Worker

COURSE = "courses/lab"


@contextmanager
def as_its_ta(database):
    """Gives a function that calls the API, while a worker runs. It takes `PATH`, or `PATH as LOGIN`."""
    app = create_app(database)

    @cache
    def client_of(login):
        with database.session() as db:
            token = tokens.create_token(db, OPERATOR, login=login).token
        return TestClient(app, headers={"Authorization": f"Bearer {token}"})

    def call(question, method="GET", **options):
        path, _, login = question.partition(" as ")
        reply = client_of(login or "ta").request(method, f"/api/v1/{path}", **options)
        assert reply.is_success, reply.text
        return reply.json() if "json" in reply.headers.get("content-type", "") else reply.content.hex()

    with Worker(database, slots=2):
        yield call


def when_done(call, path):
    while (found := call(path))["status"] != "done":
        time.sleep(0.1)
    return found
