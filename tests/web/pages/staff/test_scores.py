from datetime import UTC, datetime

from sqlalchemy import event

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.scores import marks
from labjudge.web.pages.staff import scores
from tests.web.pages.staff.reading import HOME, rows, words

PAGE = f"{HOME}/scores"


def fill(site):
    site.add("ewa", name="Ewa Adamska", lab_group="B")
    site.graded("student1", 0)
    site.graded("student2", 100)


def names(reply):
    return [row.split()[0] for row in rows(reply)]


def test_scores_sort_by_name_group_assignment_and_total_in_both_directions(site, visit):
    fill(site)
    ta = visit("ta1")
    for query, order in {
        "": "Ewa Student1 Student2",
        "sort=name&down=1": "Student2 Student1 Ewa",
        "sort=group": "Student1 Ewa Student2",
        "sort=total&down=1": "Student2 Ewa Student1",
        "sort=score.samotnik&down=1": "Student2 Student1 Ewa",
        "sort=score.gone": "Ewa Student1 Student2",
    }.items():
        assert names(ta.get(f"{PAGE}?{query}")) == order.split(), query


def test_the_filters_narrow_the_table_and_stay_in_its_links(site, visit):
    fill(site)
    ta = visit("ta1")
    shown = ta.get(f"{PAGE}?group=B")
    assert names(shown) == ["Ewa", "Student2"]
    assert 'href="?group=B&amp;sort=total&amp;down=1"' in shown.text
    assert f'href="{HOME}/exports/scores?format=csv&amp;group=B"' in shown.text
    assert names(ta.get(f"{PAGE}?search=adamska")) == ["Ewa"]
    sheet = ta.get(f"{HOME}/exports/scores?format=csv&group=B").text
    assert "student2" in sheet and "student1" not in sheet


def test_a_cell_shows_how_its_score_came_about(site, visit):
    deadline = datetime(2026, 1, 1, tzinfo=UTC)
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"deadline": deadline, "late_penalty": 12.5})
    site.graded("student1", 100)
    site.submit("student1", slug="hanoi")
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", 2)
    marks.set_override(site.db, OPERATOR, "lab", "jigsaw", "student1", 0, "Copied")
    shown = visit("ta1").get(PAGE, headers={"Accept-Language": "pl"})
    assert rows(shown)[0] == "Student1 student1 A … – ! 0 ↓ ± 89,5 89,5"


def test_a_long_table_is_sorted_as_a_whole_before_it_is_cut_into_pages(site, visit, monkeypatch):
    monkeypatch.setattr(scores, "ROWS_PER_PAGE", 2)
    fill(site)
    ta = visit("ta1")
    first, second = (ta.get(f"{PAGE}?sort=score.samotnik&down=1&page={number}") for number in (1, 2))
    assert (names(first), names(second)) == (["Student2", "Student1"], ["Ewa"])
    assert 'href="?sort=score.samotnik&amp;down=1&amp;page=2"' in first.text
    assert "Mean – – 50 33.3" in words(second)


def test_the_queries_of_the_class_wide_pages_do_not_grow_with_the_class(site, visit):
    ta, statements = visit("ta1"), []
    event.listen(site.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))

    def cost():
        statements.clear()
        for path in ("", "/scores", "/people", "/submissions", "/assignments/samotnik"):
            assert ta.get(HOME + path).status_code == 200
        return len(statements)

    def grow(numbers):
        for number in numbers:
            site.add(f"more{number}")
            site.graded(f"more{number}", 100)

    grow(range(7))
    few = cost()
    grow(range(7, 20))
    assert 0 < cost() <= few
