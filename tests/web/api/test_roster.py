from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES


def post(site, content, **params):
    return site.client("ta1").post("/api/v1/courses/lab/roster", files={"file": ("list.csv", content)}, params=params)


def test_a_list_is_previewed_and_then_imported(site):
    content = "Imię;Nazwisko;Nr albumu\nŁucja;Żółć;001234\n".encode("cp1250")
    replies = [post(site, content, dry_run=True), post(site, content), post(site, content)]
    assert [reply.json()["students"][0]["change"] for reply in replies] == ["new", "new", "unchanged"]


def test_each_unclear_row_is_an_error_in_the_callers_language(site):
    reply = post(site, b"name,email\nJan Kos,nowhere\nEwa Bem,\n", lang="pl")
    assert reply.status_code == 422
    assert [error[:8] for error in reply.json()["errors"]] == ["Wiersz 2", "Wiersz 3"]


def test_the_largest_list_gets_through_and_a_larger_one_does_not(site):
    padding = (b"," + b"x" * 100_000) * 52
    assert post(site, (b"login,name" + padding + b"\njan,Jan\n").ljust(MAX_CLASS_LIST_BYTES)).status_code == 200
    assert post(site, bytes(4 * MAX_CLASS_LIST_BYTES)).status_code == 413


def test_a_named_encoding_is_used_and_an_unknown_one_is_refused(site):
    content = "name\nJan Bąk\n".encode("iso8859-2")
    reply = post(site, content, encoding="iso-8859-2").json()
    assert (reply["students"][0]["name"], reply["assumed_encoding"]) == ("Jan Bąk", None)
    assert post(site, content, encoding="klingon").json()["code"] == "encodings.unknown"
