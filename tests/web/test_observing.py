import logging

from labjudge.services.access import OPERATOR
from labjudge.services.accounts.links import create_link
from labjudge.services.site.logs import JsonFormatter


def test_requests_are_logged_by_their_route_and_without_any_secret(site, caplog):
    caplog.set_level(logging.DEBUG, "labjudge")
    link = create_link(site.db, OPERATOR, "lab", "student1", "http://testserver").url
    client = site.client("student1")
    for address in (link, f"{link}/mistyped", f"/api/v1/submissions/9?token={site.tokens['student1']}"):
        client.get(address)
    log = "\n".join(JsonFormatter().format(each) for each in caplog.records if each.name.startswith("labjudge"))
    assert log.count('"event": "request"') == 3
    assert '"route": "/api/v1/submissions/{id}", "status": 404' in log
    assert link[-20:] not in log
    assert site.tokens["student1"][-20:] not in log
