"""Which account, if any, each listed student already has. Two people are never taken for one on a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.services.courses.classlist.students import ListedStudent, UnclearList
from labjudge.services.names import MAX_LOGIN, name_words, number_key, plain_words

MAX_NAMESAKES = 200


@dataclass(slots=True)
class Account:
    login: str
    name: str = ""
    email: str | None = None
    member: bool = False
    """Of the course that the list is for."""
    staff: bool = False
    student_id: str | None = None
    """In that course."""
    other_student_ids: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Matching:
    logins: list[str]
    """For each listed student, their account's, or one that is free."""
    notes: list[Message]
    doubts: dict[int, list[Account]]
    """By row: the course's students who bear its name under another number, and are missing from the list."""


def match(
    file: str,
    students: Sequence[ListedStudent],
    accounts: Iterable[Account],
    corrected: Collection[tuple[int, str]] = (),
) -> Matching:
    """`corrected` settles doubts: each pair is a row, and the login of the student whose number it corrects."""
    _refuse_a_crowd_of_namesakes(file, students)
    directory = _Directory(accounts)
    found: dict[int, Account] = {}
    problems: dict[int, Message] = {}

    def look_up(finder: Callable[[ListedStudent], Account | None]) -> None:
        for student in students:
            if student.row in found or student.row in problems:
                continue
            try:
                if account := finder(student):
                    directory.claim(account, student)
                    found[student.row] = account
            except Refusal as unclear:
                problems[student.row] = say("classlist.in_row", row=student.row, what=unclear.message)

    # Identifiers come first, so that a namesake cannot take the account of a student further down.
    look_up(directory.by_identifier)
    look_up(directory.by_name)
    doubts = {each.row: directory.missing_namesakes(each) for each in students if each.row not in found}
    look_up(
        lambda student: next((each for each in doubts[student.row] if (student.row, each.login) in corrected), None)
    )
    if problems:
        raise UnclearList(file, [problems[row] for row in sorted(problems)])
    taken = {*directory.logins, *(student.login for student in students if student.login)}
    logins = []
    suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for student in students:
        login = found[student.row].login if student.row in found else student.login
        login = login or _free_login(student, taken, suffixes)
        taken.add(login)
        logins.append(login)
    return Matching(logins, directory.notes, {row: each for row, each in doubts.items() if each})


def same_number(one: str, other: str) -> bool:
    return number_key(one) == number_key(other)


def _refuse_a_crowd_of_namesakes(file: str, students: Sequence[ListedStudent]) -> None:
    """Each is compared with each. So many are no class, but a column that was taken for the names."""
    bearers: Counter[frozenset[str]] = Counter()
    for student in students:
        if student.name:
            key = name_words(student.name) or frozenset([student.name])
            bearers[key] += 1
            if bearers[key] > MAX_NAMESAKES:
                what = say("roster.too_many_namesakes", limit=MAX_NAMESAKES, name=student.name)
                raise UnclearList(file, [say("classlist.in_row", row=student.row, what=what)])


def _free_login(student: ListedStudent, taken: Collection[str], suffixes: dict[str, Iterator[int]]) -> str:
    """`suffixes` go on from where the last student with such a login left off."""
    plain = possible_logins(student)
    numbered = (f"{plain[0]}-{number}" for number in suffixes[plain[0]])
    return next(each for each in chain(plain, numbered) if each not in taken)


def possible_logins(student: ListedStudent) -> list[str]:
    wanted = [
        (student.email or "").partition("@")[0],
        student.student_id or "",
        ".".join(plain_words(student.name or "")),
    ]
    cleaned = (re.sub(r"[^\w.+-]", "", each.lower().replace("/", "-")).lstrip(".+-") for each in wanted)
    return [each[: MAX_LOGIN - 6] for each in cleaned if each] or ["student"]


class _Directory:
    def __init__(self, accounts: Iterable[Account]) -> None:
        self.logins: dict[str, Account] = {}
        self.emails: dict[str, list[Account]] = defaultdict(list)
        self.numbers: dict[str, list[Account]] = defaultdict(list)
        self.names: dict[frozenset[str], list[Account]] = defaultdict(list)
        self.claimed: dict[str, int] = {}
        self.notes: list[Message] = []
        for account in accounts:
            self.logins[account.login] = account
            if account.email:
                self.emails[account.email.lower()].append(account)
            for number in {number_key(each) for each in _numbers_of(account)}:
                self.numbers[number].append(account)
            if account.member and not account.staff:
                self.names[name_words(account.name) or frozenset([account.name])].append(account)

    def claim(self, account: Account, student: ListedStudent) -> None:
        if account.login in self.claimed:
            raise Refusal("roster.one_account", login=account.login, other=self.claimed[account.login])
        self.claimed[account.login] = student.row
        if student.login and student.login != account.login:
            self._note(student, say("roster.login_kept", login=account.login, listed=student.login))

    def by_identifier(self, student: ListedStudent) -> Account | None:
        by_login = self.logins.get(student.login) if student.login else None
        by_number = self._by_number(student)
        by_email = self.emails.get(student.email or "", [])
        # The course's own records bind. Those of other courses only help to find someone who has no other match.
        binding = [by_login] if by_login else []
        binding += [account for account in by_number if account.member and account.student_id]
        binding = binding or [account for account in by_email if account.member]
        others = [] if student.login else [each for each in by_email + by_number if _is_same_person(student, each)]
        logins = sorted({account.login for account in binding or others})
        if len(logins) > 1:
            raise Refusal("roster.several_accounts", logins=logins)
        if not logins:
            return None
        account = self.logins[logins[0]]
        if not _is_same_person(student, account):
            if not account.member:
                raise Refusal("roster.login_taken", login=account.login)
            known = [account.name, account.student_id, account.email]
            raise Refusal("roster.someone_else", login=account.login, known=[each for each in known if each])
        return account

    def _by_number(self, student: ListedStudent) -> list[Account]:
        if not (number := student.student_id):
            return []
        near = self.numbers.get(number_key(number), [])
        near = [account for account in near if not account.student_id or same_number(account.student_id, number)]
        exact = [each for each in near if each.student_id and each.student_id.casefold() == number.casefold()]
        return exact or [
            account for account in near if student.name and name_words(account.name) == name_words(student.name)
        ]

    def by_name(self, student: ListedStudent) -> Account | None:
        """Only among the course's students, and only where no identifier could tell them apart."""
        if student.login:
            return None
        namesakes = self.names.get(name_words(student.name) or frozenset([student.name]), []) if student.name else []
        bare = self.logins.get(possible_logins(student)[0])
        if not namesakes and bare and bare.member and not bare.staff and bare.name in ("", bare.login):
            namesakes = [bare]  # added by login alone
        fitting = [
            account
            for account in namesakes
            if account.login not in self.claimed
            and not (account.student_id and student.student_id)
            and not (account.email and student.email)
        ]
        fitting = [account for account in fitting if account.name == student.name] or fitting
        if len(fitting) > 1:
            raise Refusal("roster.several_accounts", logins=sorted(account.login for account in fitting))
        if fitting and (student.student_id or student.email):
            self._note(student, say("roster.matched_by_name", login=fitting[0].login))
        return fitting[0] if fitting else None

    def missing_namesakes(self, student: ListedStudent) -> list[Account]:
        """Whose number this row may correct. Namesakes often have neighbouring numbers, so only a person can tell."""
        if not student.name or not student.student_id:
            return []
        namesakes = self.names.get(name_words(student.name), [])
        return [account for account in namesakes if account.student_id and account.login not in self.claimed]

    def _note(self, student: ListedStudent, what: Message) -> None:
        self.notes.append(say("classlist.in_row", row=student.row, what=what))


def _numbers_of(account: Account) -> set[str]:
    return {account.student_id} if account.student_id else account.other_student_ids


def _is_same_person(student: ListedStudent, account: Account) -> bool:
    """Given that one identifier agrees. People marry and typos are mended, so a name may change in part."""
    numbers = _numbers_of(account)
    number = any(same_number(student.student_id, each) for each in numbers) if student.student_id and numbers else None
    email = student.email == account.email.lower() if student.email and account.email else None
    listed, known = name_words(student.name), name_words("" if account.name == account.login else account.name)
    if [number, email, student.login == account.login].count(True) >= 2:
        return number is not False or not account.student_id or not (listed and known) or bool(listed & known)
    if number is False and account.student_id:  # a corrected number, if the whole name vouches for it
        return bool(listed) and listed == known and email is not False
    if listed <= known or known <= listed:
        return not (number is False and email is False)
    vouched_for = number is True or email is True
    return bool(listed & known) and account.member and vouched_for
