import json
import re

import pytest

from labjudge.languages.language import Language
from tests.fixtures.similarity import copy_of, own_work


@pytest.fixture
def folder(tmp_path):
    """Laid out in each of the ways that `grade-all` reads. Bob and Łucja have copied Ann."""
    texts = {"ann.c": own_work(0), "bob/main.c": copy_of(own_work(0)), "essay.pdf": "%PDF-1.4"}
    texts["Łucja <b>_7_assignsubmission_file_/a.c"] = copy_of(own_work(0), 1) + "// </code><script>"
    for name, text in (texts | {f"own{seed}.c": own_work(seed) for seed in range(1, 7)}).items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    return tmp_path / "class"


def test_json_lists_the_most_alike_first_and_no_compiler_is_needed(command_line, folder, monkeypatch):
    monkeypatch.setattr(Language, "available", lambda language: False)
    status, output, _ = command_line("similar", folder, "--json")
    found = json.loads(output)
    assert (status, found["programs"], list(found["unreadable"])) == (0, 9, ["essay"])
    assert {(pair["a"], pair["b"]) for pair in found["pairs"][:3]} == {
        ("ann", "bob"),
        ("ann", "Łucja <b>"),
        ("bob", "Łucja <b>"),
    }
    similarities = [pair["similarity"] for pair in found["pairs"]]
    assert similarities == sorted(similarities, reverse=True)
    assert [sorted(cluster) for cluster in found["clusters"]] == [["ann", "bob", "Łucja <b>"]]


def test_a_starter_counts_for_nothing_and_an_earlier_year_is_compared(command_line, folder, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "zed.c").write_text(own_work(3))
    _, output, _ = command_line(
        "similar", folder, "--starter", folder / "ann.c", "--earlier", tmp_path / "old", "--top", 0
    )
    assert re.findall(r"%  (\S+) +(.*?) +stands out", output) == [("own3", "zed (an earlier year)")]


def test_the_report_is_one_file_in_which_every_link_leads_somewhere(command_line, folder):
    status, output, _ = command_line("similar", folder, "--html", folder / "r.html", "--top", 3, "--lang", "pl")
    html = (folder / "r.html").read_text()
    assert status == 0
    assert "Podobieństwo to poszlaka" in output
    assert "Podobieństwo to poszlaka" in html
    assert not re.search(r"<script|<link|url\(|src=|Łucja <b>", html)
    links = set(re.findall(r'href="([^"]*)"', html))
    assert "#pair1b1" in links
    assert links <= {f"#{name}" for name in re.findall(r' id="([^"]*)"', html)}


def test_bad_input_is_named(command_line, folder):
    for words, cause in (
        ([folder / "missing"], "There is no folder"),
        ([folder / "bob"], "no two programs"),
        ([folder, "--starter", folder / "missing"], "no source file"),
        ([folder, "--html", folder], str(folder)),
    ):
        status, output, errors = command_line("similar", *words)
        assert (status, output, cause in errors) == (2, "", True)


def test_a_figure_with_no_passage_behind_it_is_called_weak(command_line, tmp_path):
    programs = {
        "a.py": "temperatures = input()\nprint('The warmest day')\n",
        "b.py": "for temperatures in range(3):\n    raise SystemExit('The warmest day')\n",
        "c.py": "while True:\n    pass\n",
    }
    (tmp_path / "class").mkdir()
    for name, text in programs.items():
        (tmp_path / "class" / name).write_text(text)
    assert command_line("similar", tmp_path / "class", "--html", tmp_path / "r.html")[0] == 0
    assert "weak evidence" in (tmp_path / "r.html").read_text()
