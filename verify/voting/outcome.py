"""The result of a vote."""

from dataclasses import dataclass

from derivations.problem import Ties
from verify.voting.labels import look_alikes
from verify.voting.neighbours import Neighbour


@dataclass(frozen=True)
class Vote:
    k: int
    counts: dict[str, int]
    """n_g for each class that has a vote, sorted by label."""
    winner: str | None
    """None if the vote is tied and no rule picks a class."""
    tied: tuple[str, ...]
    """The classes that share the largest count, sorted, even if a rule then picked one. Empty if there is no tie."""
    strict_majority: bool
    local_errors: dict[str, int]
    """k - n_g: how many of the selected neighbours each class would misclassify."""
    selected: tuple[Neighbour, ...]
    """Nearest first."""
    left_out: tuple[Neighbour, ...]
    ties: Ties | None = None
    seed: int | None = None
    """Repeats the draw, if there was one."""

    @property
    def look_alikes(self) -> tuple[tuple[str, ...], ...]:
        """Labels such as Oak and OAK, which were counted apart but may be meant as one class."""
        return look_alikes(self.counts)

    def _repr_markdown_(self) -> str:
        from verify.reports.vote import report  # which imports this module

        return report(self, "markdown")
