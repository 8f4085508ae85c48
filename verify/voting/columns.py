"""Which column of a table is which, judged from its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from derivations.errors import InputError

_LABEL = {"label", "labels", "class", "classes", "category", "target", "species", "outcome", "response", "y"}
_QUALIFIERS = {"observed", "true", "known", "actual", "training", "name", "of", "the", "neighbor", "neighbour", "s"}
_DISTANCE = {"distance", "distances", "dist"}
_RANK = {"rank", "ranks", "ranking"}
_NUMBERING = {"", "id", "index", "row", "no", "neighbor", "neighbour", "point", "observation", "obs", "unnamed"}


@dataclass(frozen=True)
class Columns:
    """The positions of the columns that could be each."""

    label: tuple[int, ...]
    distance: tuple[int, ...] = ()
    rank: tuple[int, ...] = ()

    @property
    def numeric(self) -> tuple[int, ...]:
        return self.distance + self.rank

    def require_one_of_each(self, header: Sequence[str], place: str) -> None:
        if not self.label:
            raise InputError(f"{place}: no column holds the labels. Name one 'label'.")
        for what, positions in vars(self).items():
            if len(positions) > 1:
                names = ", ".join(repr(header[position]) for position in positions)
                raise InputError(f"{place}: each of {names} could be the {what}. Keep one, or rename the others.")


def columns_of(header: Sequence[str]) -> Columns:
    # Words, whether they are joined_like_this or LikeThis.
    names = [re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell).lower()) for cell in header]
    words = dict(enumerate(map(set, names)))
    rank = tuple(at for at, name in words.items() if name & _RANK)
    distance = tuple(at for at, name in words.items() if name & _DISTANCE and at not in rank)
    distance = distance or tuple(at for at, cell in enumerate(header) if cell == "d")
    rest = {at: name for at, name in words.items() if at not in rank + distance}
    named = [at for at, name in rest.items() if name & _LABEL]
    # Without a numeric column beside it, "Class A" or "Class 1" is more likely a label than a header.
    exact = [at for at in named if rest[at] <= _LABEL | _QUALIFIERS and not re.search(r"\d", header[at])]
    exact = [at for at in exact if rest[at] != {"y"}] or [at for at in exact if rank + distance or header[at] == "y"]
    unnamed = [at for at, name in rest.items() if not name <= _NUMBERING]
    label = exact or ((named or unnamed) if rank + distance else [])
    return Columns(tuple(label), distance, rank)
