import sqlite3
from contextlib import closing

import pytest

from labjudge.web.app import api_routers
from tests.fixtures.confined_tas import names_student1, refusal_of, unmarked_changes
from tests.web.api.routes import CALLERS, ROUTES, STAFF, furnish


def test_every_route_is_in_the_table():
    routes = [route for router in api_routers() for route in router.routes]
    served = {f"{method} {route.path_format}" for route in routes for method in route.methods}
    assert served == set(ROUTES)


@pytest.mark.parametrize("caller", CALLERS)
def test_each_route_admits_whom_it_should_and_a_refusal_changes_nothing(site, caller):
    values_for = furnish(site)
    got, expected, changed, leaking = {}, {}, [], []
    with (
        site.client(caller) as client,
        closing(sqlite3.connect(site.database.engine.url.database)) as live,
        closing(sqlite3.connect(":memory:")) as saved,
    ):
        live.backup(saved)
        for name, route in ROUTES.items():
            version = live.execute("PRAGMA data_version").fetchall()
            method, path = name.format(**values_for(name)).split()
            reply, refusal = (
                client.request(method, path, **route.request or {}),
                refusal_of(name, route.refusals, caller),
            )
            got[name], expected[name] = reply.status_code, refusal or route.status
            if caller == "ta_of_b" and not refusal and names_student1(reply):
                leaking.append(name)
            if live.execute("PRAGMA data_version").fetchall() != version:
                saved.backup(live)
                if refusal or method == "GET":
                    changed.append(name)
    assert got == expected
    assert changed == []
    assert leaking == []


def test_every_change_by_staff_says_whether_it_is_for_leads():
    assert unmarked_changes({name: route.refusals for name, route in ROUTES.items()}, STAFF) == []
