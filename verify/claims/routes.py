"""Set a problem's exact values beside quadrature and simulation."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq
from sympy import Expr, Integer

from derivations import quantities as q
from derivations.algebra import functions as f
from derivations.algebra import statements as s
from derivations.algebra.evaluator import Undefined, Unsupported
from derivations.algebra.numbers import rational, symbolic
from derivations.constants import Numbers, Unsure
from derivations.errors import InputError
from verify.claims.scoping import Finding
from verify.claims.witnesses import at_the_case
from verify.evaluation.values import FINITE_SAMPLE, Values, event_of
from verify.notation.decimals import decimal
from verify.notation.sentences import math, value_of
from verify.reports.prose import Math
from verify.results import Comparison

MOST_STANDARD_ERRORS = 6
"""The simulator's error bars are cautious, so chance takes it this far less than once in 10^8 comparisons."""
_LARGE = 60
"""Past this n quadrature is slow, and a closed form is checked as well at a small one."""
_MOST_COMPARED, _MOST_SIMULATED_SAMPLES = 4, 20_000


def comparisons(finding: Finding) -> tuple[Comparison, ...]:
    """At the counterexample if there is one, and otherwise at the least n at which the closed form is not trivial."""
    values, decision = finding.scope.values, finding.worst
    if not values:
        return ()
    case = decision.outcome.case
    if finding.verdict == "refuted":
        values.used.clear()
        at_the_case(decision.goal.claim, decision)
    rows: dict[Expr, Comparison] = {}
    for quantity, value in list(values.used.items()):
        if len(rows) == _MOST_COMPARED:
            break
        at_witness = [case.values[q.n]] if case.values.get(q.n, _LARGE + 1) <= _LARGE else []
        for size in [*at_witness, *_small_sizes(quantity)]:
            at = dict.fromkeys(quantity.args[1].free_symbols, size) if isinstance(quantity, FINITE_SAMPLE) else {}
            with suppress(InputError, Undefined, Unsure):
                fixed = f.substituted(quantity, at)
                rows[fixed] = rows.get(fixed) or _with_the_claim(
                    _compared(fixed, value, tuple(at.items()), values), quantity, at, finding
                )
                break
    return tuple(rows.values())


def _small_sizes(quantity: Expr) -> list[Expr]:
    least = quantity.args[0] if isinstance(quantity, q.SampleRisk | q.SampleTie) else Integer(1)
    return [least + 1, least + 5]


@lru_cache(maxsize=1024)
def _compared(quantity: Expr, closed: Expr, at: tuple[tuple[Expr, Expr], ...], values: Values) -> Comparison:
    value = closed
    if at:
        value = f.Ball(*map(symbolic, Numbers({v: rational(x) for v, x in at}).enclosure(closed, values.digits + 10)))
        with suppress(InputError):  # too long to write out
            value = f.substituted(closed, dict(at))
    middle, radius = Numbers().enclosure(value, values.digits + 10)
    is_large = isinstance(quantity, FINITE_SAMPLE) and quantity.args[1] > _LARGE
    # A value that came from quadrature is not computed again more finely.
    wanted = min(values.digits, 20) if is_large else values.digits
    measured = _as_measured(closed) if isinstance(closed, f.Ball) else replace(values, digits=wanted).measured(quantity)
    ball = f.Ball(symbolic(measured.value), symbolic(measured.error))
    agrees = abs(middle - rational(measured.value)) <= radius + rational(measured.error)
    digits = min(measured.digits, values.digits)
    row = Comparison(
        _name(quantity),
        None if closed.has(f.Ball) else value_of(value),
        decimal(ball, digits),
        digits,
        None,
        None,
        None,
        agrees=agrees,
    )
    if (estimate := simulated(quantity, values)) is None:
        return row
    distance = estimate.distance(_float(middle))
    return replace(
        row,
        estimate=estimate.estimate,
        standard_error=estimate.standard_error,
        distance=distance,
        agrees=agrees and distance <= MOST_STANDARD_ERRORS,
    )


def _as_measured(ball: Expr) -> Any:
    from verify.precision import Approximation

    return Approximation(*(Fraction(number.p, number.q) for number in ball.args))


def _name(quantity: Expr) -> Math:
    name = math(quantity)
    if not isinstance(quantity, q.PairMean):
        return name
    return Math(f"{name}, n = {quantity.args[1]}", f"{name.latex},\\ n = {quantity.args[1]}")


def _float(value: fmpq) -> float:
    return int(value.p) / int(value.q)


def simulated(quantity: Expr, values: Values) -> Any:
    from verify.simulation import cross_check

    if not isinstance(quantity, (q.BayesRisk, *q.VOTES)):
        return None
    k, n, *_ = *map(int, quantity.args), None, None
    with suppress(InputError):
        if (n or 0) <= _MOST_SIMULATED_SAMPLES:
            return cross_check(values.problem, n, k, ties=values.ties, event=event_of(quantity), metric=values.metric)
    return None


def _with_the_claim(row: Comparison, quantity: Expr, at: dict[Expr, Expr], finding: Finding) -> Comparison:
    """For a refuted equation, also the simulation's distance from the value that was claimed."""
    case, link = finding.worst.outcome.case, finding.worst.link
    if finding.verdict != "refuted" or not isinstance(link.conclusion, s.Equal) or row.standard_error is None:
        return row
    sides = [f.substituted(side, {q.k: case.values.get(q.k, q.k)}) for side in link.conclusion.args]
    if quantity not in sides or (at and at != {q.n: case.values.get(q.n)}):
        return row
    with suppress(InputError, Unsupported, Unsure, Undefined):
        claimed = finding.scope.reduced(f.substituted(sides[sides[0] == quantity], case.values))
        distance = abs(_float(Numbers().enclosure(claimed, 17)[0]) - (row.estimate or 0)) / row.standard_error
        return replace(row, claimed=value_of(Numbers().simplified(claimed)), distance_from_claimed=distance)
    return row
