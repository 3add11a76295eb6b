"""A new table or key fails here until deleting, erasing, copying and a person's download have all been thought of."""

import re

from sqlalchemy import text

from labjudge.db.deleting import CLEARED, GOES_TOO, with_dependants
from labjudge.db.tables import Base
from labjudge.db.tables.courses import Course
from labjudge.db.tables.people import User

TABLES = Base.metadata.sorted_tables
COLUMNS = [column for table in TABLES for column in table.c]


def names(tables):
    return {table.name for table in tables}


def test_every_key_that_may_be_null_says_what_becomes_of_its_row():
    nullable = [str(column) for column in COLUMNS if column.foreign_keys and column.nullable]
    assert sorted(nullable) == sorted([*GOES_TOO, *CLEARED])


def test_every_key_is_one_column():
    assert [key.name for table in TABLES for key in table.foreign_key_constraints if len(key.columns) > 1] == []


def test_no_column_refers_to_anything_without_a_key():
    referring = re.compile(r".*_id|.*(login|email|slug).*")
    assert {str(column) for column in COLUMNS if referring.fullmatch(column.name) and not column.foreign_keys} == {
        *("users.login", "users.email", "memberships.student_id", "courses.slug", "assignments.slug"),
        "former_slugs.slug",
        *("lti_platforms.client_id", "lti_courses.context_id"),  # a platform's own names
        *("memberships.listed_email", "users.email_from_admin"),
        *("jobs.user_id", "jobs.worker_id", "submissions.run_id"),  # these rows go with their submission
        "sign_in_attempts.login_hash",  # erasing.py deletes them
    }


def test_every_table_goes_with_a_person_or_a_course_or_is_known_not_to():
    assert names(TABLES) - names(with_dependants(User, 1)) - names(with_dependants(Course, 1)) == {
        *("problem_versions", "package_chunks", "workers", "lti_keys", "lti_platforms"),
        "handshakes",  # they expire
        *("done_requests", "sign_in_attempts"),  # erasing.py clears them
    }


def test_all_that_goes_with_a_person_is_in_their_download_or_is_known_not_to_be():
    downloaded = {
        *("users", "credentials", "identities", "audit_log", "memberships", "taught_groups", "last_visits"),
        *("submissions", "uploads", "runs", "run_tests", "explanations", "comments", "mistake_notes"),
        *("extensions", "manual_points", "overrides", "rubric_marks", "appeals", "appeal_messages"),
    }
    staffs_own_workings = {"jobs", "rejudges", "rejudge_items", "reviews", "similar_pairs", "lti_grades"}
    assert names(with_dependants(User, 1)) == downloaded | staffs_own_workings


def test_all_of_a_course_that_is_nobodys_is_copied_or_is_known_not_to_be():
    copied = {"courses", "assignments", "assignment_versions", "lab_groups", "group_deadlines"}
    left_behind = {"former_slugs", "former_group_names", "similarity_checks", "lti_courses", "lti_line_items"}
    assert names(with_dependants(Course, 1)) - names(with_dependants(User, 1)) == copied | left_behind


def test_no_migration_lets_sqlite_reuse_an_id(site):
    declared = dict(site.db.execute(text("SELECT name, sql FROM sqlite_master WHERE type = 'table'")).all())
    wanted = {table.name for table in TABLES if table.dialect_options["sqlite"]["autoincrement"]}
    assert wanted >= {"users", "courses", "assignments", "submissions", "rejudges"}
    assert {name for name in wanted if "AUTOINCREMENT" not in declared[name]} == set()
