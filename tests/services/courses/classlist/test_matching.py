import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from labjudge.services.courses.classlist.matching import Account, match
from labjudge.services.courses.classlist.students import ListedStudent, UnclearList

NAMES = st.sampled_from(["Anna Nowak", "Anna Kos", "Jan Kos", "Jan Lis"])
NUMBERS = st.none() | st.sampled_from(["11", "22", "33", "44"])
EMAILS = st.none() | st.sampled_from(["a@x.example", "a@y.example", "b@x.example"])
LOGINS = st.sampled_from(["a", "b", "11", "jan.kos"])
ACCOUNTS = st.lists(
    st.builds(Account, LOGINS, NAMES, EMAILS, st.just(True), st.booleans(), NUMBERS),
    max_size=3,
    unique_by=(lambda each: each.login, lambda each: each.student_id or each.login + "?"),
)
ROWS = st.lists(
    st.tuples(NAMES, st.none() | LOGINS, EMAILS, NUMBERS),
    min_size=1,
    max_size=3,
    unique_by=tuple((lambda row, at=at: row[at] or row) for at in (1, 2, 3)),
)


@given(ACCOUNTS, ROWS)
def test_no_account_goes_to_two_students_or_to_one_whom_nothing_vouches_for(accounts, rows):
    students = [ListedStudent(number, *row) for number, row in enumerate(rows)]
    try:
        logins = match("list.csv", students, accounts).logins
    except UnclearList:
        assume(False)
    assert len(set(logins)) == len(students)
    known = {account.login: account for account in accounts}
    for student, login in zip(students, logins, strict=True):
        if account := known.get(login):
            if None not in (student.student_id, account.student_id) and student.student_id != account.student_id:
                assert student.login == login or (student.email and student.email == account.email)
                assert set(student.name.split()) & set(account.name.split())
            pairs = [(student.login, login), (student.email, account.email), (student.student_id, account.student_id)]
            agreeing = sum(listed is not None and listed == stored for listed, stored in pairs)
            assert agreeing >= 2 or set(student.name.split()) & set(account.name.split())


def test_hundreds_of_one_name_are_refused_before_each_is_compared_with_each():
    students = [ListedStudent(row, "Jan Kos") for row in range(201)]
    assert match("list.csv", students[:3], []).logins == ["jan.kos", "jan.kos-2", "jan.kos-3"]
    with pytest.raises(UnclearList, match="more than 200 students are called"):
        match("list.csv", students, [])
