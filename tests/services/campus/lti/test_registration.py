import html
import re

import pytest

from labjudge.domain.errors import Refusal
from labjudge.services.campus.remote import origin_of
from tests.fixtures.lti import PASTED, Campus


def test_dynamic_registration_calls_only_what_the_admin_named_and_works_once(site, platform, visit):
    page = visit("admin").post("/admin/lti/invitation", {"name": "Moodle", "addresses": platform.url}).text
    address = re.search(r"/lti/register/[\w-]+", page)[0]
    unnamed = platform.url.replace("localhost", "127.0.0.1")

    def register(configuration):
        return site.client().get(address, params={"openid_configuration": configuration, "registration_token": "once"})

    assert "did not name" in register(f"{unnamed}/configuration").text
    assert platform.requests == []
    assert "did not name" in register(f"{platform.url}/configuration?at={unnamed}/register").text
    assert [register(f"{platform.url}/configuration").status_code for _ in range(2)] == [200, 403]
    assert platform.registered["jwks_uri"] == "http://testserver/lti/keys"
    campus = Campus(site, platform, visit)
    assert campus.link().status_code == campus.launch("ann").status_code == 303


def test_two_admins_edit_pasted_values_without_undoing_each_other(site, visit):
    admin, address = visit("admin"), "/admin/lti/platforms/1"
    assert [admin.post("/admin/lti", PASTED).status_code for _ in range(2)] == [303, 409]
    form = PASTED | {"shown": html.unescape(re.search(r'name="shown" value="([^"]*)', admin.get(address).text)[1])}
    changes = [{"deployments": "1, 2"}, {"name": "Ours"}, {"name": "Theirs"}]
    assert [admin.post(address, form | each).status_code for each in changes] == [303, 303, 409]
    stored = site.client("admin").get("/api/v1/lti/platforms/1").json()
    assert (stored["name"], stored["deployments"]) == ("Ours", ["1", "2"])


@pytest.mark.parametrize("url", ["http://a.example", "https://a@b.example", "https://a.example:x", "file:///a", ""])
def test_an_address_must_be_plainly_https(url):
    with pytest.raises(Refusal):
        origin_of(url)
