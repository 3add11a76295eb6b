"""The operators and words that beginners mistake for each other, in any language."""

from labjudge.languages.editing.sites import Rank

Replacements = dict[str, list[tuple[str, Rank]]]


def confused(rank: Rank, *groups: str) -> Replacements:
    """Each word of a group may stand for any other."""
    return merged(
        *(
            {word: [(other, rank) for other in group.split() if other != word] for word in group.split()}
            for group in groups
        )
    )


def merged(*tables: Replacements) -> Replacements:
    whole: Replacements = {}
    for table in tables:
        for word, others in table.items():
            whole.setdefault(word, []).extend(others)
    return whole


def operators(*, equal: str, unequal: str, arithmetic: str, assignment: str) -> Replacements:
    return merged(
        confused(Rank.COMMON, "< <=", "> >=", "< >", "<= >=", f"{equal} {unequal}", "+ -", "+= -=", "min max"),
        confused(Rank.LIKELY, f"< <= > >= {equal} {unequal}", f"{assignment} +=", "break continue", "floor ceil round"),
        confused(Rank.LIKELY, arithmetic),
        confused(Rank.POSSIBLE, f"+ - {arithmetic}", f"{assignment} += -= *="),
    )
