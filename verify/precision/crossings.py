"""Where two classes are equally likely."""

from collections.abc import Callable, Sequence
from itertools import combinations

import gmpy2

from verify.precision.arithmetic import Masses, Real
from verify.precision.roots import sign_changes

Densities = Callable[[Real], Masses]


def all_crossings(densities: Densities, points: Sequence[Real]) -> list[Real]:
    table = [densities(point) for point in points]
    return [x for pair in combinations(_present(table), 2) for x in _crossings(densities, points, table, *pair)]


def leading_crossings(densities: Densities, points: Sequence[Real]) -> list[Real]:
    """Only the crossings at which the likeliest class changes."""
    table = [densities(point) for point in points]
    present, found = _present(table), []
    leaders = sorted({max(present, key=row.__getitem__) for row in table}) if present else []
    # The list grows: a class that leads only between two points of the grid shows itself at a crossing.
    for done, leader in enumerate(leaders):
        for rival in (index for index in present if index not in leaders[: done + 1]):
            for x in _crossings(densities, points, table, leader, rival):
                row = densities(x)
                best = max(present, key=row.__getitem__)
                if best in (leader, rival) or row[best] < row[leader] * (1 + gmpy2.exp2(-40)):
                    found.append(x)
                if best not in leaders:
                    leaders.append(best)
    return found


def _present(table: Sequence[Masses]) -> list[int]:
    return [index for index, column in enumerate(zip(*table, strict=True)) if any(column)]


def _crossings(densities: Densities, points: Sequence[Real], table: Sequence[Masses], i: int, j: int) -> list[Real]:
    def log_ratio(row: Masses) -> Real:
        return gmpy2.log(abs(gmpy2.mpfr(row[i]) / row[j]))

    return sign_changes(lambda x: log_ratio(densities(x)), points, [log_ratio(row) for row in table])
