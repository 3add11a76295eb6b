"""Every route of the pages: who may use it, what they then get, and a form that it takes.

Each object in an address belongs to `student1`, in the course `lab`.
"""

from typing import NamedTuple

from tests.fixtures.confined_tas import CONFINED
from tests.fixtures.lti import PASTED
from tests.fixtures.site import PASSWORD

SIGN_IN = "sent to sign in"
ROLES = (None, "student1", "student2", "ta1", "admin", "other_student", "other_ta", *CONFINED)

# What each role that is left out gets instead.
ANYONE = {}
SIGNED_IN = {None: SIGN_IN}
MEMBERS = SIGNED_IN | {"other_student": 404, "other_ta": 404}
STAFF = MEMBERS | {"student1": 403, "student2": 403}
STUDENTS = MEMBERS | dict.fromkeys(("ta1", "admin", *CONFINED), 403)
EVERY_TA = STAFF.copy()  # a change that the course does not keep for its leads
LEADS = STAFF | dict.fromkeys(CONFINED, 403)
LEADS_OF_A_PERSON = LEADS | {"ta_of_b": 404}
STAFF_OF_A_PAIR = STAFF | {"ta_of_b": 404}
AUTHOR_AND_STAFF = MEMBERS | {"student2": 404, "ta_of_b": 404}
AUTHORS_STAFF = AUTHOR_AND_STAFF | {"student1": 403}
OWNER = AUTHOR_AND_STAFF | {"ta1": 404, "ta_of_a": 404, "admin": 404}
ADMINS = dict.fromkeys(ROLES[1:], 403) | SIGNED_IN | {"admin": None}
ADMINS_IN_A_COURSE = LEADS | {"ta1": 403}


class Row(NamedTuple):
    refused: dict
    answers: tuple
    form: dict | None = None
    file: tuple | None = None


def page(refused, *answers):
    return Row(refused, answers or (200,))


def action(refused, *answers, file=None, **form):
    return Row(refused, answers or (303,), form, file)


COURSE = "/courses/{course}"
TASK = COURSE + "/assignments/{slug}"
SUBMISSION = "/submissions/{submission_id}"
DESK = COURSE + "/staff"
MANAGED = DESK + "/assignments/{slug}"
WORK = DESK + "/students/{login}/{slug}"

PROGRAM = ("main.py", b"print(1)\n")
NEW_PASSWORD = {"password": "a new long password", "repeated": "a new long password"}
SETTINGS = {"late_penalty": "5", "late_penalty_per": "day", "counting": "last", "languages": "c", "feedback": "score"}

TABLE = {
    "GET /sign-in": page(ANYONE, 200, 303),
    "POST /sign-in": action(ANYONE, login="student1", password=PASSWORD),
    "POST /sign-out": action(ANYONE),
    "GET /welcome/{secret}": page(ANYONE),
    "POST /welcome/{secret}": action(ANYONE, **NEW_PASSWORD),
    # The site of these tests has no provider; tests/services/campus/oidc tries these routes with one.
    "GET /sign-in/oidc": page(ANYONE, 404),
    "GET /sign-in/oidc/callback": page(ANYONE, 404),
    "GET /welcome/{secret}/oidc": page(ANYONE, 404),
    "POST /preferences": action(ANYONE, language="pl"),
    "GET /": page(SIGNED_IN, 200, 303),
    "GET /account": page(SIGNED_IN),
    "POST /account/password": action(SIGNED_IN, current=PASSWORD, **NEW_PASSWORD),
    "POST /account/tokens": action(SIGNED_IN, 200, name="laptop"),
    "POST /account/tokens/{token_id}/revoke": action(OWNER),
    "POST /account/data": action(SIGNED_IN, 200),
    f"GET {COURSE}": page(MEMBERS),
    f"GET {TASK}": page(MEMBERS),
    f"POST {TASK}": action(MEMBERS, file=PROGRAM),
    f"GET {TASK}/statement.pdf": page(MEMBERS),
    f"GET {TASK}/pictures/{{name:path}}": page(MEMBERS),
    f"GET {TASK}/downloads/{{name:path}}": page(MEMBERS),
    f"GET {TASK}/submissions": page(MEMBERS),
    f"POST {COURSE}/news/seen": action(MEMBERS, dismiss="true"),
    f"GET {COURSE}/appeals": page(MEMBERS),
    f"GET {TASK}/appeal": page(MEMBERS),
    f"POST {TASK}/appeal": action(STUDENTS, text="Why?"),
    "GET /appeals/{appeal_id}": page(AUTHOR_AND_STAFF),
    "POST /appeals/{appeal_id}": action(AUTHOR_AND_STAFF, text="Well?"),
    f"GET {SUBMISSION}": page(AUTHOR_AND_STAFF),
    f"GET {SUBMISSION}/progress": page(AUTHOR_AND_STAFF, 204),
    f"GET {SUBMISSION}/source": page(AUTHOR_AND_STAFF),
    f"POST {SUBMISSION}/submit": action(AUTHOR_AND_STAFF),
    f"POST {SUBMISSION}/staff/comments": action(AUTHORS_STAFF, text="Well done"),
    f"POST {SUBMISSION}/staff/comments/{{comment_id}}/delete": action(AUTHORS_STAFF),
    f"POST {SUBMISSION}/staff/review": action(AUTHORS_STAFF),
    f"POST {SUBMISSION}/staff/withdrawal": action(AUTHORS_STAFF, remove="true"),
    f"POST {SUBMISSION}/staff/retry": action(AUTHORS_STAFF),
    f"GET {DESK}": page(STAFF),
    f"GET {DESK}/scores": page(STAFF),
    f"GET {DESK}/exports/scores": page(STAFF),
    f"GET {DESK}/exports/gradebook": page(STAFF),
    f"GET {DESK}/appeals": page(STAFF),
    f"GET {DESK}/exports/feedback": page(STAFF),
    f"GET {DESK}/exports/sources": page(STAFF),
    f"POST {DESK}/exports/links": action(EVERY_TA, 200, everyone="true"),
    f"GET {DESK}/submissions": page(STAFF),
    f"GET {DESK}/diff": page(STAFF | {"ta_of_b": 404}),
    f"GET {DESK}/audit": page(STAFF),
    f"GET {DESK}/settings": page(STAFF),
    f"POST {DESK}/settings": action(LEADS, title="New", time_zone="UTC"),
    f"POST {DESK}/assignment-order": action(LEADS, order="samotnik"),
    f"POST {DESK}/archived": action(LEADS, archived="true"),
    f"POST {DESK}/copies": action(ADMINS_IN_A_COURSE, slug="next", shift_days="364"),
    f"GET {DESK}/delete": page(ADMINS_IN_A_COURSE),
    f"POST {DESK}/delete": action(ADMINS_IN_A_COURSE, confirm="lab"),
    f"GET {DESK}/people/{{login}}/remove": page(LEADS),
    f"POST {DESK}/people/{{login}}/remove": action(LEADS, confirm="student1"),
    f"GET {DESK}/people": page(STAFF),
    f"POST {DESK}/people": action(LEADS, login="new", role="ta"),
    f"POST {DESK}/people/{{login}}/active": action(LEADS_OF_A_PERSON),
    f"POST {DESK}/people/{{login}}/link": action(STAFF, 200),
    f"GET {DESK}/tas": page(STAFF),
    f"POST {DESK}/tas": action(LEADS, ta_access="all_students"),
    f"POST {DESK}/tas/{{login}}": action(LEADS),
    f"GET {DESK}/lab-groups": page(STAFF),
    f"POST {DESK}/lab-groups": action(LEADS, name="C"),
    f"POST {DESK}/lab-groups/{{group_id}}": action(LEADS, name="C"),
    f"GET {DESK}/lab-groups/merge": page(LEADS),
    f"POST {DESK}/lab-groups/{{group_id}}/merge/{{into}}": action(LEADS),
    f"GET {DESK}/class-list": page(STAFF),
    f"POST {DESK}/class-list": action(LEADS, file=("a.csv", b"login,name\nnew,New One\n"), confirm="true"),
    f"GET {DESK}/students/{{login}}": page(STAFF),
    f"POST {DESK}/students/{{login}}": action(LEADS_OF_A_PERSON, name="New", role="ta"),
    f"GET {WORK}": page(STAFF),
    f"POST {WORK}/manual-points": action(STAFF, points="5"),
    f"POST {WORK}/override": action(STAFF, score="100", reason="Defended"),
    f"POST {WORK}/extension": action(STAFF, extra_attempts="1"),
    f"POST {WORK}/upload": action(STAFF, file=PROGRAM),
    f"GET {MANAGED}": page(STAFF),
    f"GET {MANAGED}/mistakes": page(STAFF),
    f"POST {MANAGED}/mistakes/{{key}}/note": action(EVERY_TA, text="Look again"),
    f"GET {MANAGED}/similarity": page(STAFF),
    f"POST {MANAGED}/similarity": action(EVERY_TA),
    f"GET {MANAGED}/similarity/progress": page(STAFF),
    f"GET {MANAGED}/similarity/pairs/{{pair}}": page(STAFF_OF_A_PAIR),
    f"POST {MANAGED}/similarity/pairs/{{pair}}": action(STAFF_OF_A_PAIR, note="A team.", decision="dismiss"),
    f"GET {MANAGED}/rubric": page(STAFF),
    f"POST {MANAGED}/rubric": action(LEADS, 200, **{"name-new1": "Style", "points-new1": "10"}),
    f"GET {MANAGED}/marking": page(STAFF),
    f"POST {MANAGED}/marking/release": action(LEADS, keep_back="true"),
    f"GET {MANAGED}/marking/students/{{login}}": page(STAFF),
    f"POST {MANAGED}/marking/students/{{login}}": action(STAFF, note="Tidy.", submission="1"),
    f"POST {MANAGED}/marking/students/{{login}}/comments": action(STAFF, text="Why?", submission="1", line="1"),
    f"GET {MANAGED}/settings": page(STAFF),
    f"POST {MANAGED}/settings": action(LEADS, **SETTINGS),
    f"POST {MANAGED}/rename": action(LEADS, slug="pegs"),
    f"GET {MANAGED}/delete": page(LEADS),
    f"POST {MANAGED}/delete": action(LEADS, confirm="samotnik"),
    f"POST {MANAGED}/release": action(LEADS),
    # A real package would be verified, which takes seconds. Only staff get as far as being told that this is none.
    f"GET {DESK}/new-assignment": page(STAFF),
    f"POST {DESK}/new-assignment": action(LEADS, 422, slug="new", file=("new.zip", b"no zip")),
    f"GET {MANAGED}/problem": page(STAFF),
    f"POST {MANAGED}/problem": action(LEADS, 422, file=("new.zip", b"no zip")),
    f"POST {MANAGED}/versions/{{digest}}/publish": action(LEADS),
    f"GET {MANAGED}/versions/{{digest}}/package": page(STAFF),
    f"GET {DESK}/rejudges": page(STAFF),
    f"POST {DESK}/rejudges": action(LEADS),
    f"GET {DESK}/rejudges/{{rejudge_id}}": page(LEADS),
    f"GET {DESK}/rejudges/{{rejudge_id}}/progress": page(LEADS),
    f"POST {DESK}/rejudges/{{rejudge_id}}/{{decision}}": action(LEADS),
    f"GET {DESK}/queue": page(STAFF),
    f"GET {DESK}/queue/state": page(STAFF),
    f"POST {DESK}/queue/retry": action(EVERY_TA),
    "GET /admin/courses": page(ADMINS),
    "POST /admin/courses": action(ADMINS, slug="new", time_zone="UTC"),
    "GET /admin/users": page(ADMINS),
    "GET /admin/users/{login}": page(ADMINS),
    "POST /admin/users/{login}/data": action(ADMINS, 200),
    "POST /admin/users/{login}/erase": action(ADMINS, confirm="student1"),
    f"GET {DESK}/lti": page(STAFF),
    f"POST {DESK}/lti/send-again": action(LEADS),
    f"POST {DESK}/lti/unlink": action(LEADS),
    f"POST {DESK}/lti/disconnect": action(LEADS, login="student1"),
    f"POST {DESK}/lti/class-list": action(LEADS, 422),
    "GET /lti/enter/{ticket}": page(ANYONE, 403),  # tests/services/campus/lti has real tickets
    "POST /lti/enter/{ticket}": action(SIGNED_IN, 403),
    "GET /lti/link/{ticket}": page(ANYONE, 403),
    "POST /lti/link/{ticket}": action(SIGNED_IN, 403, course="lab"),
    "GET /admin/lti": page(ADMINS),
    "POST /admin/lti": action(ADMINS, **PASTED),
    "POST /admin/lti/invitation": action(ADMINS, 200, addresses="https://moodle.example"),
    "GET /admin/lti/platforms/{platform_id}": page(ADMINS),
    "POST /admin/lti/platforms/{platform_id}": action(ADMINS, **PASTED),
    "POST /admin/lti/platforms/{platform_id}/remove": action(ADMINS),
    "GET /admin/audit": page(ADMINS),
}
