"""A platform for tests. lti1p3platform makes its launches, and checks our assertions, access tokens and deep links.

Around it are only an HTTP server, made-up people, and habits of Moodle: a query in each line item's address, short
role names in the class list, and a refusal of any score that is not newer by a whole second.
"""

import html
import json
import threading
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

from labjudge.services.campus.lti.vocabulary import LINE_ITEMS_SCOPE, MEMBERS_SCOPE, SCORE_SCOPE, TOOL_CONFIGURATION

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


class Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return launch_data


class LoopbackPlatform:
    def __init__(self, tool_keys):
        self.tool, self.tool_keys, self.key = "http://testserver", tool_keys, "first"
        self.people = {"teacher": ("Tess Teacher", "tess@uni.example", "Instructor")}
        self.people |= {"ann": ("Ann Nowak", "ann@uni.example", "Learner"), "bob": ("Bob Lis", None, "Learner")}
        self.extra_claims, self.refusals, self.line_items = {}, {}, {1: "samotnik"}
        self.scores, self.chosen, self.requests, self.registered = [], [], [], None
        self.is_down = False
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://localhost:{self.server.server_port}"  # to a browser, another site than 127.0.0.1

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def config(self, with_tool_keys=False):
        private, public = key_pair(self.key)
        known = Registration().set_iss(self.url).set_client_id("tool").set_deployment_id("7")
        known.set_oidc_login_url(f"{self.tool}/lti/login").set_launch_url(f"{self.tool}/lti/launch")
        known.set_deeplink_launch_url(f"{self.tool}/lti/choose")
        known.set_platform_private_key(private).set_platform_public_key(public)
        return Config(registration=known.set_tool_key_set(self.tool_keys()) if with_tool_keys else known)

    def login_address(self, user, hint):
        """`hint` is an assignment's short name, or `choose`."""
        login = Login(None, self.config())
        login.set_lti_message_hint(hint)
        return (login.set_deeplinking_launch_url() if hint == "choose" else login).initiate_login(user)

    def authorise(self, asked):
        assert (asked["scope"], asked["response_type"], asked["prompt"]) == ("openid", "id_token", "none")
        user, hint = asked["login_hint"], asked["lti_message_hint"]
        name, email, role = self.people[user]
        message = Message(SimpleNamespace(get_data=asked), self.config())
        message.set_user_data(user, [ROLE + role], name, email)
        message.set_launch_context_claim("c1", context_title="Programming <1>")
        message.set_nrps(f"{self.url}/members")
        own = [self.line_item_url(number) for number, slug in self.line_items.items() if slug == hint]
        message.set_ags(f"{self.url}/lineitems?type_id=7", *own[:1])
        if hint == "choose":
            message.set_dl(f"{self.url}/chosen", extra_data="kept")
        else:
            message.set_resource_link_claim("activity")
            message.set_custom_parameters_claim({"labjudge_assignment": hint})
        message.set_extra_claims(self.extra_claims)
        return message.lti_launch()

    def line_item_url(self, number):
        return f"{self.url}/lineitems/{number}/lineitem?type_id=7"

    def answer(self, path, query, headers, body):
        """The status, the body, and any further headers."""
        self.requests.append(path)
        if self.is_down:
            return 503, {"error": "maintenance"}
        match path.strip("/").split("/"):
            case ["keys"]:
                return 200, self.config().get_jwks()
            case ["course"]:
                address = html.escape(self.login_address(query["user"], query["hint"]))
                return 200, f'<h1>The platform</h1><iframe src="{address}" width="900" height="520"></iframe>'
            case ["auth"]:
                form = self.authorise(query)
                fields = "".join(
                    f'<input type=hidden name={name} value="{form[name]}">' for name in ("state", "id_token")
                )
                page = f'<form method=post action="{form["launch_url"]}">{fields}</form>'
                return 200, page + "<script>document.forms[0].submit()</script>"
            case ["chosen"]:
                return self._take_deep_link(dict(parse_qsl(body)))
            case ["token"]:
                form = dict(parse_qsl(body))
                claims = jwt.decode(form["client_assertion"], options={"verify_signature": False})
                assert (claims["iss"], claims["sub"], claims["aud"]) == ("tool", "tool", f"{self.url}/token")
                return 200, self.config(with_tool_keys=True).get_access_token(form)
            case ["members"] if self._allows(headers, MEMBERS_SCOPE):
                return self._page_of_members(int(query.get("page", 0)))
            case ["lineitems"] if self._allows(headers, LINE_ITEMS_SCOPE):
                items = self.line_items.items()
                return 200, [{"id": self.line_item_url(key), "resourceId": f"labjudge:{slug}"} for key, slug in items]
            case ["lineitems", number, "lineitem", "scores"] if self._allows(headers, SCORE_SCOPE):
                assert (headers["Content-Type"], query) == ("application/vnd.ims.lis.v1.score+json", {"type_id": "7"})
                return self._take_score(json.loads(body) | {"item": int(number)})
            case ["configuration"]:
                paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
                urls = {name: f"{self.url}/{path}" for name, path in paths.items()}
                return 200, urls | {
                    "issuer": self.url,
                    "registration_endpoint": query.get("at", f"{self.url}/register"),
                }
            case ["register"] if headers["Authorization"] == "Bearer once":
                self.registered = json.loads(body)
                return 200, {"client_id": "tool", TOOL_CONFIGURATION: {"deployment_id": "7"}}
        return 401, {"error": "not allowed"}

    def _allows(self, headers, scope):
        return self.config().validate_token(headers["Authorization"].removeprefix("Bearer "), [scope])

    def _take_deep_link(self, form):
        self.chosen += self.config(with_tool_keys=True).validate_deeplinking_resp(form)
        claims = jwt.decode(form["JWT"], options={"verify_signature": False})
        assert (claims["aud"], claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"]) == (self.url, "kept")
        return 200, "<p>Activity added</p>"

    def _page_of_members(self, page):
        user, (name, email, role) = list(self.people.items())[page]
        more = {"Link": f'<{self.url}/members?page={page + 1}>; rel="next"'} if page + 1 < len(self.people) else {}
        return 200, {"members": [{"user_id": user, "name": name, "email": email, "roles": [role]}]}, more

    def _take_score(self, score):
        def second(each):
            return datetime.fromisoformat(each["timestamp"]).replace(microsecond=0)

        earlier = [each for each in self.scores if (each["userId"], each["item"]) == (score["userId"], score["item"])]
        if score["userId"] in self.refusals:
            return 422, {"error": self.refusals[score["userId"]]}
        if earlier and second(earlier[-1]) >= second(score):
            return 409, {"error": "an earlier timestamp"}
        self.scores.append(score)
        return 200, {}


def _handler(platform):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, content, *more = platform.answer(url.path, dict(parse_qsl(url.query)), self.headers, body)
            is_page = isinstance(content, str)
            self.send_response(status)
            for name, value in {"Content-Type": "text/html" if is_page else "application/json", **dict(*more)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((content if is_page else json.dumps(content)).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    return Handler
