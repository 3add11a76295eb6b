"""Whether the details typed for a person belong to the account that they would end up with."""

from collections.abc import Sequence
from functools import reduce

from sqlalchemy import func, select

from labjudge.db.database import Db
from labjudge.db.tables.people import Membership, User
from labjudge.domain.errors import Conflict
from labjudge.domain.messages import Message, say
from labjudge.services.access import Actor
from labjudge.services.accounts.links import can_reach
from labjudge.services.names import name_words, number_key


class Unconfirmed(Conflict):
    """It may be a slip, so it is done only when it is sent again with a confirmation."""

    def __init__(self, doubts: Sequence[Message]) -> None:
        joined = reduce(lambda first, second: say("accounts.joined", first=first, second=second), doubts)
        super().__init__("accounts.unconfirmed", doubts=joined)


def described(db: Db, actor: Actor, user: User) -> Message:
    """A TA is not told the name or address of someone who is in others' courses."""
    if not can_reach(db, actor, user.id):
        return say("accounts.someone_outside")
    details = [each for each in (user.name, user.email) if each]
    return say("accounts.described" if details else "accounts.login_alone", login=user.login, details=details)


def has_name(user: User) -> bool:
    return user.name not in ("", user.login)


def differences(db: Db, actor: Actor, user: User, name: str, email: str | None, number: str | None) -> list[Message]:
    """Each detail that contradicts the account. One that either side lacks contradicts nothing."""
    numbers = db.scalars(select(Membership.student_id).where(Membership.user_id == user.id))
    known_numbers = {number_key(each) for each in numbers if each}
    differing = {
        "name": name and has_name(user) and name_words(name) != name_words(user.name),
        "email": email and user.email and email.lower() != user.email.lower(),
        "student_id": number and known_numbers and number_key(number) not in known_numbers,
    }
    fields = [say(f"accounts.field_{field}") for field, differs in differing.items() if differs]
    if not fields:
        return []
    return [say("accounts.login_taken", login=user.login, who=described(db, actor, user), fields=fields)]


def repeats(db: Db, actor: Actor, user: User, email: str | None, number: str | None) -> list[Message]:
    """Another account with this address or student number, in any course, is probably the same person's."""
    others = select(User).where(User.id != user.id).order_by(User.id).limit(1)
    found = []
    if email and (other := db.scalar(others.where(func.lower(User.email) == func.lower(email)))):
        found.append(say("accounts.email_repeated", email=email, who=described(db, actor, other)))
    stored_key = func.ltrim(func.lower(Membership.student_id), "0")
    if number and (other := db.scalar(others.join(Membership).where(stored_key == number_key(number)))):
        found.append(say("accounts.number_repeated", number=number, who=described(db, actor, other)))
    return found
