import io
import json
import re
import zipfile

from labjudge.services.scores.rubrics import keep_marks_back
from tests.fixtures.databases import on_both_databases
from tests.fixtures.work import LAB, SAMOTNIK, leave_work, ok


def downloaded(site, caller="student1", address="/api/v1/me/data"):
    reply = site.client(caller).post(address)
    assert reply.status_code == 200, reply.text
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@on_both_databases
def test_a_student_gets_all_of_theirs_and_none_of_anothers_even_after_leaving(site):
    submission = leave_work(site, "student1", "print('żółw')\r\n".encode("cp1250"))
    leave_work(site, "student2")
    ok(site.client("ta1").patch(f"{LAB}/people/student1", json={"active": False, "student_id": "0042"}))
    files = downloaded(site)
    data = json.loads(files["data.json"])
    (course,), (graded, queued) = data["courses"], data["submissions"]
    assert list(files) == ["data.json", f"lab/samotnik/{submission}/main.py", queued["file"]]
    assert files[graded["file"]] == "print('żółw')\r\n".encode("cp1250")
    assert (course["student_id"], course["marks"]["samotnik"]["standing"]["score"]) == ("0042", 48)
    assert course["appeals"][0]["messages"][0]["text"] == "Why so few?"
    assert (graded["comments"][0]["text"], graded["notes"][0]["text"]) == ("Nearly there.", "Look again.")
    assert data["account"]["history"][-1]["action"] == "data.downloaded"
    assert b"student2" not in files["data.json"].lower()


def test_what_is_kept_back_or_withheld_is_not_in_it_even_when_an_admin_asks(site):
    keep_marks_back(site.db, site.actor("ta1"), "lab", "samotnik")
    leave_work(site, "student1")
    kept = downloaded(site, "admin", "/api/v1/users/student1/data")["data.json"].decode()
    assert [words for words in ("Tidy enough", "For trying", "Nearly there") if words in kept] == []
    assert json.loads(kept)["courses"][0]["marks"]["samotnik"]["standing"]["score"] == 40

    ok(site.client("ta1").patch(f"{SAMOTNIK}/settings", json={"results_on_hold": True}))
    withheld = downloaded(site, "admin", "/api/v1/users/student1/data")["data.json"].decode()
    assert json.loads(withheld)["submissions"][0]["submission"]["score"] is None
    assert [
        words for words in ("40.0", "A slip", "Look again") if words in re.sub(r'"\d{4}-[^"]*"', "", withheld)
    ] == []
