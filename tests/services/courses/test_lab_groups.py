import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import select, text

from labjudge.db.database import open_database
from labjudge.db.engines import make_engine
from labjudge.db.tables.lab_groups import LabGroup
from labjudge.db.tables.people import Membership
from labjudge.domain.paths import bundled
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.courses.classlist.students import UnclearList
from labjudge.services.courses.roster import import_roster
from labjudge.services.groups import spelling_key
from tests.fixtures.databases import on_both_databases

COURSE = "/api/v1/courses/lab"
GROUPS, SETTINGS = f"{COURSE}/lab-groups", f"{COURSE}/assignments/samotnik/settings"
EARLY, LATE, LATER = "2025-01-01T00:00:00Z", "2025-03-01T00:00:00Z", "2025-04-01T00:00:00Z"


@pytest.fixture
def ta(site):
    """student1 has 100 points, thanks to the deadline of their group, `Śr 01`."""
    ta = site.client("ta1")
    ta.patch(f"{COURSE}/people/student1", json={"lab_group": "Śr 01"})
    ta.patch(SETTINGS, json={"deadline": EARLY, "group_deadlines": {"Śr 01": LATE}})
    site.graded("student1", at="2025-02-01T00:00:00Z")
    return ta


def place(ta):
    row = ta.get(f"{COURSE}/scores").json()["items"][0]
    return row["lab_group"], row["scores"]["samotnik"]


def ids(ta):
    return {group["name"]: group["id"] for group in ta.get(GROUPS).json()["items"]}


def move(site, group):
    return import_roster(site.db, OPERATOR, "lab", "a.csv", f"login,group\nstudent1,{group}\n".encode())


def add_lookalike(site, name):
    """As the migration leaves them."""
    with site.db.writing():
        site.db.add(LabGroup(course_id=staff_course(site.db, OPERATOR, "lab").id, name=name))


def test_names_that_differ_in_more_than_spelling_are_different_groups():
    names = ["1", "10", "100", "1 0", "0", "A", "A+", "1.1", "11", "1-1"]
    assert len({spelling_key(name) for name in names}) == len(names)


@pytest.mark.parametrize("respelt", ["Śr 1", "śr 01", "SR1"])
def test_a_respelt_group_is_the_same_group_wherever_it_is_named(site, ta, respelt):
    assert "Śr 01" in move(site, respelt).notes[0]
    ta.patch(f"{COURSE}/people/student1", json={"lab_group": respelt})
    assert ta.post(f"{COURSE}/people", json={"login": "zofia", "lab_group": respelt}).json()["lab_group"] == "Śr 01"
    assert ta.patch(SETTINGS, json={"group_deadlines": {respelt: LATER}}).json()["group_deadlines"] == {"Śr 01": LATER}
    assert ta.patch(SETTINGS, json={"group_deadlines": {respelt: LATER, "Śr 01": LATE}}).status_code == 422
    assert ta.post(GROUPS, json={"name": respelt}).status_code == 409
    assert (place(ta), set(ids(ta))) == (("Śr 01", 100), {"A", "B", "Śr 01"})


def test_an_import_makes_a_group_by_naming_it_and_says_which_deadlines_are_left_behind(site, ta):
    assert "samotnik" in move(site, "Wed").notes[0]
    assert "Wed" in ids(ta)


def test_of_two_groups_spelt_alike_an_import_keeps_a_student_in_theirs_and_guesses_for_nobody(site, ta):
    add_lookalike(site, "Śr 1")
    assert "Śr 01" in move(site, "Śr 1").notes[0]
    assert place(ta) == ("Śr 01", 100)
    with pytest.raises(UnclearList, match=r"Row 2.*could be any"):
        import_roster(site.db, OPERATOR, "lab", "a.csv", b"login,group\nstudent2,sr1\n")


@on_both_databases
def test_a_renamed_group_keeps_its_people_and_deadline_and_answers_to_its_old_name(site, ta):
    address = f"{GROUPS}/{ids(ta)['Śr 01']}"
    assert ta.patch(address, json={"name": "b"}).status_code == 409
    for name in ("Wed", "Śr 01", "Wednesday"):
        renamed = ta.patch(address, json={"name": name}).json()
    assert sorted(renamed["former_names"]) == ["Wed", "Śr 01"]
    move(site, "Śr 1")
    assert place(ta) == ("Wednesday", 100)


@on_both_databases
@pytest.mark.parametrize(("own", "after"), [(None, LATE), (LATER, LATER)])
def test_a_merge_keeps_the_remaining_groups_deadline_or_else_the_other_ones(site, ta, visit, own, after):
    ta.patch(SETTINGS, json={"group_deadlines": {"B": own}})
    address, body = f"{GROUPS}/{ids(ta)['Śr 01']}/merge", {"into": ids(ta)["B"]}
    assert ta.post(address, json=body).json()["deadlines"][0]["after"] == after
    assert ta.get(SETTINGS).json()["group_deadlines"] == {"B": after}
    move(site, "Śr 01")
    assert (place(ta), ta.post(address, json=body).status_code) == (("B", 100), 404)
    assert "Lab groups merged" in visit("ta1").get("/courses/lab/staff/audit").text


def test_only_an_unused_group_of_ones_own_course_is_deleted(site, ta):
    groups = ids(ta)
    assert site.client("other_ta").delete(f"/api/v1/courses/other/lab-groups/{groups['A']}").status_code == 404
    assert [ta.delete(f"{GROUPS}/{groups[name]}").status_code for name in ("A", "B", "Śr 01")] == [204, 409, 409]


@on_both_databases
def test_the_migration_merges_no_groups_and_makes_every_ta_a_lead(settings):
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    engine = make_engine(settings)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(bundled("migrations")))
        command.upgrade(config, "0001")
        connection.execute(text("INSERT INTO courses VALUES (1, 'lab', 'Lab', 'UTC', '2025-01-01')"))
        for number, (role, group) in enumerate([("student", "01"), ("student", "1"), ("student", "1"), ("ta", None)]):
            values = {"id": number, "login": f"u{number}", "role": role, "lab_group": group}
            connection.execute(
                text("INSERT INTO users VALUES (:id, :login, '', NULL, NULL, false, false, '2025-01-01')"), values
            )
            connection.execute(text("INSERT INTO memberships VALUES (1, :id, :role, :lab_group, NULL, true)"), values)
    engine.dispose()
    with open_database(settings) as database, database.session() as db:
        assert sorted(db.scalars(select(LabGroup.name))) == ["01", "1"]
        assert db.scalars(select(Membership.user_id).where(Membership.lead)).all() == [3]


@on_both_databases
def test_each_way_to_move_a_student_has_a_dry_run_that_shows_the_lost_score(ta):
    ta.patch(SETTINGS, json={"group_deadlines": {"B": EARLY}})
    listed = {"file": ("a.csv", b"login,group\nstudent1,New\nzofia,New\n")}
    replies = [
        ta.post(f"{COURSE}/people/student1/dry-run", json={"lab_group": "New"}),
        ta.post(f"{COURSE}/roster?dry_run=true", files=listed),
        ta.post(f"{GROUPS}/{ids(ta)['Śr 01']}/merge/dry-run", json={"into": ids(ta)["B"]}),
    ]
    assert (place(ta), "New" in ids(ta)) == (("Śr 01", 100), False)
    replies.append(ta.post(f"{COURSE}/roster", files=listed))
    assert place(ta) == ("New", 0)
    for reply in replies:
        assert [(each["user"], each["old_score"], each["new_score"]) for each in reply.json()["scores"]] == [
            ("student1", 100, 0)
        ]
