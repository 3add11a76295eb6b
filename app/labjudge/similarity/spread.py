"""A pair against its class: whether it stands out, and with whom it makes a cluster."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

BANDS = 20

Member = TypeVar("Member", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Spread:
    bands: tuple[int, ...]
    """For each 5% of similarity, how many programs are that alike to the one nearest to them."""
    usual: float
    """The median similarity of a program to its second nearest."""
    threshold: float
    """A pair stands out from here on: halfway from `usual` to 1."""

    @classmethod
    def of(cls, nearest: Sequence[float], usual: float) -> "Spread":
        counts = Counter(min(int(similarity * BANDS), BANDS - 1) for similarity in nearest)
        return cls(tuple(counts[band] for band in range(BANDS)), usual, round((1 + usual) / 2, 4))

    def stands_out(self, similarity: float) -> bool:
        return similarity >= self.threshold


def clusters(pairs: Iterable[tuple[Member, Member]]) -> list[list[Member]]:
    """Three or more who are joined by these pairs, in the order of each cluster's first pair."""
    cluster_of: dict[Member, list[Member]] = {}
    for first, second in pairs:
        joined = [cluster_of.setdefault(member, [member]) for member in (first, second)]
        larger, smaller = sorted(joined, key=len, reverse=True)
        if smaller is not larger:
            larger += smaller
            cluster_of |= dict.fromkeys(smaller, larger)
    distinct = {id(cluster): cluster for cluster in cluster_of.values()}
    return [cluster for cluster in distinct.values() if len(cluster) > 2]
