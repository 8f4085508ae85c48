"""The double integral in one dimension, cut into panels: over the query x, and over the radius t of its ball.

For one x the integrand has a kink or a jump wherever x ± t meets a breakpoint or an atom. The integral over t then
has a kink wherever x meets one, or is midway between two.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise

from derivations.problem import Problem
from verify.precision.arithmetic import Masses, Real, exact, precision, real
from verify.precision.budget import Budget, slowdown
from verify.precision.line import Line
from verify.precision.neighbourhood import Score, Statistic, shell_panels
from verify.precision.parts import atoms_of
from verify.precision.quadrature import Panel
from verify.precision.roots import split

_GRADING = 8


@dataclass(frozen=True)
class Query:
    at: Real
    masses: Masses


class Sweep:
    """It leaves out tails, and balls too full, whose chance is below e^-depth. It holds working numbers."""

    def __init__(self, problem: Problem, statistic: Statistic, accuracy: int, depth: float, budget: Budget) -> None:
        self.line, self._statistic, self._depth, self._budget = Line.of(problem, accuracy), statistic, depth, budget
        # Atoms keep exact places, so that equal distances between them are seen to be equal.
        self.atoms = [Query(exact(at[0]), [real(mass) for mass in masses]) for at, masses in atoms_of(problem).items()]
        self._marks = sorted({*map(exact, self.line.breakpoints), *(atom.at for atom in self.atoms)})
        self._windows = [family.window(depth) for family in self.line.families]
        ends = [*self._marks, *(end for window in self._windows for end in window)]
        self._low, self._high = min(ends), max(ends)
        self._fullest = statistic.fullest(depth)
        self.work = (3 + 4 * self.line.work + statistic.work) * slowdown(precision())
        """About what the integrand costs at one point."""

    def spans(self) -> list[tuple[Real, Real]]:
        """Intervals of x on which the integral over t is smooth, graded towards the layers that a large n makes."""
        self._budget.spend(len(self._marks) ** 2 * self.work)
        layers: dict[Real, Real] = {}
        for left, right in combinations_with_replacement(self._marks, 2):
            if self._fullest == math.inf or sum(self.line.between(real(left), real(right))) < self._fullest:
                middle, radius = (left + right) / 2, real(right - left) / 2
                layer = self._reach(real(middle), radius) - radius if self._fullest < 0.5 else math.inf
                layers[middle] = min(layer, layers.get(middle, math.inf))
        anchors = {real(middle): layer for middle, layer in layers.items()}
        cuts = list(anchors)
        peaks = [((low + high) / 2, (high - low) / 2) for low, high in self._windows]
        ends = sorted({real(self._low), real(self._high), *anchors})
        for centre, layer in [*anchors.items(), *peaks]:
            before = max((end for end in ends if end < centre), default=centre)
            after = min((end for end in ends if end > centre), default=centre)
            cuts += [centre - step for step in _graded(layer, centre - before)]
            cuts += [centre + step for step in _graded(layer, after - centre)]
        return [part for span in self.line.spans(self._depth, anchors) for part in split(*span, cuts)]

    def panels(self, query: Query, order: Callable[[float], int | None]) -> Iterator[Panel]:
        """The integral over t, but for the factor of arrangements. `order` is given a panel's share of the range."""
        x = real(query.at)
        score = self._budget.metered(self._statistic.score_at(x, query.masses), self.work)
        self._budget.spend((len(self._marks) + 4) * self.work)
        rims: dict[Real, list[tuple[Real, Masses]]] = defaultdict(list)
        for atom in self.atoms:
            rims[real(abs(query.at - atom.at))].append((real(atom.at), atom.masses))
        reach = self._reach(x, real(0))
        edges = sorted({real(0), reach, *(real(abs(query.at - mark)) for mark in self._marks)})
        enclosed: Masses = [0] * len(query.masses)
        for low, high in pairwise([*edges, reach]):
            if low > reach * (1 + 1e-9) or sum(enclosed) >= self._fullest:
                return
            if low in rims:
                inside = [a + b for a, b in zip(enclosed, self.line.between(x - low, x + low), strict=True)]
                yield from shell_panels(self._statistic, score, inside, 1 - sum(inside), rims[low])
                enclosed = [sum(column) for column in zip(enclosed, *(m for _, m in rims[low]), strict=True)]
            middle = (low + high) / 2
            if low < high <= reach and (self.line.covers(x - middle) or self.line.covers(x + middle)):
                integrand = self._integrand(x, score, enclosed)
                for start, stop in split(low, high, self._narrow_peaks(x, high - low)):
                    yield Panel(integrand, start, stop, order(float((stop - start) / reach)))

    def _integrand(self, x: Real, score: Score, enclosed: Masses) -> Callable[[Real], Real]:
        line, further, has_atoms = self.line, self._statistic.further, any(enclosed)

        def integrand(t: Real) -> Real:
            left, right = x - t, x + t
            inside = line.between(left, right)
            if has_atoms:
                inside = [a + b for a, b in zip(inside, enclosed, strict=True)]
            rim = (left, line.densities(left)), (right, line.densities(right))
            return score(inside, rim) * (1 - sum(inside)) ** further

        return integrand

    def _narrow_peaks(self, x: Real, width: Real) -> list[Real]:
        """The radii at which the ball enters and leaves densities that nodes over this width could miss."""
        return [abs(x - end) for low, high in self._windows if 1.5 * (high - low) < width for end in (low, high)]

    def _reach(self, x: Real, start: Real) -> Real:
        """A radius above `start` at which the ball is just too full to matter, or else holds everything."""
        low, high = start, real(max(x - self._low, self._high - x))
        if self._fullest == math.inf:
            return high
        enough = self._fullest + min(self._fullest, 1 - self._fullest) / 8
        mass = sum(self.line.between(x - high, x + high))
        for _ in range(precision()):
            if mass <= enough:
                break
            middle = (low + high) / 2
            at_middle = sum(self.line.between(x - middle, x + middle))
            if at_middle < self._fullest:
                low = middle
            else:
                high, mass = middle, at_middle
        return high


def _graded(first: Real, room: Real) -> Iterator[Real]:
    step = first
    while 0 < step < room / 3:
        yield step
        step *= _GRADING
