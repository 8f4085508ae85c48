"""A statistic of the neighbours in one dimension: by rules that are exact for polynomials, or else adaptively."""

import math
from dataclasses import dataclass

import gmpy2

from derivations.problem import Atom, Piece, Problem
from verify.precision.approximation import Approximation, approximation
from verify.precision.arithmetic import Real, bits_for, real, working
from verify.precision.budget import MOST_WORK, SECOND, Budget, TooMuchWork, slowdown
from verify.precision.integrals import SPARE_DIGITS, to_digits
from verify.precision.line import line_bits
from verify.precision.neighbourhood import Statistic
from verify.precision.pieces import pieces_of
from verify.precision.quadrature import SAFETY, Panel, gauss, integrate
from verify.precision.sweep import Query, Sweep

LEAST_DIGITS = 15
_PILOT_PLACES = 6
_SMOOTH_WORK = 2.5 * SECOND
"""What is spent on digits beyond the least, unless the problem is piecewise polynomial."""


def over_line(problem: Problem, statistic: Statistic, digits: int) -> Approximation:
    is_piecewise = all(isinstance(part, Piece | Atom) for part in problem.parts)
    if is_piecewise and statistic.is_chance:
        order, work = _exact_order(problem, statistic), _exact_work(problem, statistic, digits)
        # Adaptive rules gain only when n, rather than k, makes the degree high.
        if work < SECOND or (work < MOST_WORK and (order < 2 * digits or statistic.n < 4 * statistic.nearer)):
            return to_digits(lambda target, accuracy: _by_exact_rules(problem, statistic, target, accuracy), digits)
    return _by_adaptive_rules(problem, statistic, digits, MOST_WORK / 2 if is_piecewise else _SMOOTH_WORK)


def _exact_order(problem: Problem, statistic: Statistic) -> int:
    """The Gauss-Legendre order for the degree in x of the integral over t, which is the higher of the two."""
    pieces = pieces_of(problem)
    masses = statistic.nearer * (pieces.degree + 1) + (statistic.further + 1) * (pieces.mixture_degree + 1)
    return (pieces.degree + masses) // 2 + 1


def _exact_work(problem: Problem, statistic: Statistic, digits: int) -> float:
    order, bits = _exact_order(problem, statistic), line_bits(problem, bits_for(digits))
    with working(bits):
        sweep = Sweep(problem, statistic, bits, math.inf, Budget())
        panels = len(sweep.spans()) * (len(sweep.line.breakpoints) + 2 * len(sweep.atoms))
        return 2 * (order + 1) ** 2 * panels * sweep.work + 2 * order**2 * slowdown(bits)


def _by_exact_rules(problem: Problem, statistic: Statistic, digits: int, accuracy: int) -> Approximation:
    def total(order: int) -> Real:
        sweep = Sweep(problem, statistic, accuracy, math.inf, Budget())

        def at(query: Query) -> Real:
            return sum(gauss(panel, order) for panel in sweep.panels(query, lambda _: order))

        panels = [Panel(lambda x: at(Query(x, sweep.line.densities(x))), *span) for span in sweep.spans()]
        return statistic.arrangements * (sum(gauss(panel, order) for panel in panels) + sum(map(at, sweep.atoms)))

    order, bits = _exact_order(problem, statistic), line_bits(problem, accuracy)
    with working(bits):
        coarse = total(order)
    with working(bits + 32):
        fine = total(order + 1)
        return approximation(fine, SAFETY * abs(fine - coarse) + abs(fine) * gmpy2.exp10(-digits))


@dataclass(frozen=True)
class _Pass:
    result: Approximation
    places: int
    """The decimal places that were aimed for."""

    work: float

    def places_within(self, work: float) -> int:
        """Nodes grow with the places in each of the two variables, and arithmetic gets a little slower."""
        return int((self.places + 4) * (work / self.work) ** (1 / 2.4)) - 4


def _by_adaptive_rules(problem: Problem, statistic: Statistic, digits: int, optional_work: float) -> Approximation:
    """Find the size of the value, then the least digits, then as many more as the optional work buys."""
    least = min(digits, LEAST_DIGITS)
    best = _adaptive_pass(problem, statistic, _PILOT_PLACES, Budget(MOST_WORK / 3))
    while best.result.digits < 2:
        if not statistic.is_chance and best.places > digits + _PILOT_PLACES:
            return best.result
        best = _deeper(problem, statistic, best, 2 * best.places)
    if best.result.digits < least:
        best = _deeper(problem, statistic, best, best.places + least - best.result.digits + 1)
    wanted = best.places + digits - best.result.digits + 1
    places = min(wanted, best.places_within(optional_work))
    if best.result.digits < digits and places > min(best.places + 2, wanted - 1):
        try:
            best = _adaptive_pass(problem, statistic, places, Budget(2 * optional_work))
        except TooMuchWork:
            return best.result
    return best.result


def _deeper(problem: Problem, statistic: Statistic, earlier: _Pass, places: int) -> _Pass:
    if places > earlier.places_within(2 * MOST_WORK):
        raise TooMuchWork
    return _adaptive_pass(problem, statistic, places, Budget())


def _adaptive_pass(problem: Problem, statistic: Statistic, places: int, budget: Budget) -> _Pass:
    depth = (places + 1) * math.log(10)
    result = _to_places(problem, statistic, places, depth, budget)
    if not statistic.is_chance:
        # Nothing bounds the function where the ranges were cut off, so they are widened to see.
        wider = _to_places(problem, statistic, places, 1.5 * depth + 10, budget)
        result = Approximation(wider.value, wider.error + abs(wider.value - result.value))
    return _Pass(result, places, budget.spent)


def _to_places(problem: Problem, statistic: Statistic, places: int, depth: float, budget: Budget) -> Approximation:
    accuracy = bits_for(places - 6) + statistic.n.bit_length()
    with working(line_bits(problem, accuracy)):
        sweep, tolerance = Sweep(problem, statistic, accuracy, depth, budget), gmpy2.exp10(-places)
        spans, arrangements, digits = sweep.spans(), statistic.arrangements, places + SPARE_DIGITS
        length = sum(high - low for low, high in spans)
        is_smooth, cap = not sweep.line.is_singular, _order_cap(problem, statistic)
        worst = real(1)

        def order(share: float) -> int | None:
            return min(cap, 6 + math.isqrt(2 * statistic.nearer) + int(0.8 * places * share)) if is_smooth else None

        def at(query: Query, share: Real) -> Real:
            """The integral over t, given its share of the tolerance."""
            nonlocal worst
            allowed = share * tolerance
            if statistic.is_chance and sum(query.masses) < allowed / SAFETY:
                return real(0)
            estimate = integrate(list(sweep.panels(query, order)), digits, allowed / arrangements)
            worst = max(worst, estimate.error * arrangements / allowed)
            return estimate.value * arrangements

        def at_point(x: Real) -> Real:
            densities = sweep.line.densities(x)
            return at(Query(x, densities), sum(densities) + 1 / length)

        first = min(cap, 6 + places // 4) if is_smooth else None
        estimate = integrate([Panel(at_point, *span, first) for span in spans], digits, SAFETY * tolerance)
        value = estimate.value + sum(at(atom, sum(atom.masses)) for atom in sweep.atoms)
        # The shares total at most 2, and what the sweep leaves out is below one more tolerance.
        return approximation(value, estimate.error + (2 * worst + 1) * tolerance)


def _order_cap(problem: Problem, statistic: Statistic) -> int:
    """No rule need start above the order that polynomials ask for."""
    is_piecewise = all(isinstance(part, Piece | Atom) for part in problem.parts)
    return _exact_order(problem, statistic) + 1 if is_piecewise else 1000
