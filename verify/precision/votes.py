"""The plurality vote of k independent labels."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul

import gmpy2

from derivations.errors import InputError
from derivations.limits import CLASSES, NEIGHBOURS
from derivations.problem import Event, Ties
from verify.precision.arithmetic import GUARD_BITS, Context, Masses, Number, Real, others, real, to_mpmath, working
from verify.precision.budget import Budget, slowdown


def vote_outcome(context: Context, posteriors: Sequence[Number], k: int, ties: Ties) -> tuple[Number, Number]:
    """The conditional large-sample k-NN risk and the chance of a tied vote, as numbers of the mpmath context.

    >>> import mpmath
    >>> [float(chance) for chance in vote_outcome(mpmath.MPContext(), [0.25, 0.75], 2, "reject")]
    [0.1875, 0.375]
    """
    check_vote(len(posteriors), k)
    bits = context.prec + GUARD_BITS
    Budget().require(vote_work(sum(map(bool, posteriors)), k) * slowdown(bits))
    with working(bits):
        masses = [real(posterior) for posterior in posteriors]
        error, tie = outcome(masses, others(masses), k, ties)
        return to_mpmath(context, error), to_mpmath(context, tie)


def check_vote(classes: int, k: int) -> None:
    CLASSES.enforce(classes)
    NEIGHBOURS.enforce(k)
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")


def can_happen(event: Event, classes: int, k: int) -> bool:
    """Whether the event has a positive chance when this many classes have."""
    return classes > 1 and (event == "error" or k % 2 == 0 or (classes > 2 and k > 1))


def vote_work(classes: int, k: int) -> float:
    """About what one `outcome` costs."""
    majorities = classes * (1 + 0.12 * k)
    if classes < 3:
        return majorities
    tops = range(-(-k // classes), k // 2 + 1)
    wide_classes = max(classes - 3, 0)
    return majorities + sum(
        classes * (8 + 1.2 * top) + wide_classes * k * min(classes, k / top) * (0.4 + 0.03 * top) for top in tops
    )


def event_weight(k: int, ties: Ties, event: Event, query: Masses) -> Callable[[Masses], Real]:
    """The event's chance as a function of the voters' masses, times the total of the query's."""
    losses, total = others(query), sum(query)
    if event == "error":
        return lambda masses: outcome(masses, losses, k, ties)[0]
    return lambda masses: total * outcome(masses, losses, k, ties)[1]


def outcome(masses: Masses, losses: Masses, k: int, ties: Ties) -> tuple[Real, Real]:
    """The expected loss of the pick, and the chance of a tie. Both have degree k in the masses.

    Every term is positive, so a tiny chance keeps its digits.
    """
    loss = tie = 0
    for mass, rest, own_loss in zip(masses, others(masses), losses, strict=True):
        loss += own_loss * _majority(mass, rest, k)
    if len(masses) == 2:
        if k % 2 == 0:
            tie = _binomials(k)[-1] * (masses[0] * masses[1]) ** (k // 2)
            loss += tie * drawn_loss(losses, ties)
        return loss, tie
    voters = [(mass, own_loss) for mass, own_loss in zip(masses, losses, strict=True) if mass]
    if len(voters) < 2 or k < 2:
        return loss, tie
    series = [(_exponential_terms(mass, k // 2), own_loss) for mass, own_loss in voters]
    for top in range(-(-k // len(voters)), k // 2 + 1):
        for leaders, (chance, leader_loss) in _with_top_count(series, k, top, ties == "lowest").items():
            if leaders > 1:
                tie += chance * gmpy2.fac(k)
            if leaders == 1 or ties != "reject":
                loss += leader_loss * gmpy2.fac(k) / (leaders if ties == "random" else 1)
    return loss, tie


def drawn_loss(losses: Masses, ties: Ties) -> Real:
    """The loss when two classes tie."""
    if ties == "random":
        return (losses[0] + losses[1]) / 2
    return losses[0] if ties == "lowest" else 0


@lru_cache(maxsize=64)
def _binomials(k: int) -> tuple[Real, ...]:
    return tuple(gmpy2.comb(k, j) for j in range(k // 2 + 1))


def _majority(mass: Real, rest: Real, k: int) -> Real:
    """Σ over j < k/2 of C(k, j) rest^j mass^(k-j)."""
    total, power = 0, 1
    for binomial in _binomials(k)[: (k + 1) // 2]:
        total = total * mass + binomial * power
        power *= rest
    return total * mass ** (k // 2 + 1)


def _exponential_terms(mass: Real, last: int) -> list[Real]:
    terms = [gmpy2.mpfr(1)]
    for count in range(1, last + 1):
        terms.append(terms[-1] * mass / count)
    return terms


def _with_top_count(
    series: Sequence[tuple[list[Real], Real]], k: int, top: int, first_only: bool
) -> dict[int, tuple[Real, Real]]:
    """For each number of leaders with `top` votes: Σ Π mass^count / count!, and the same weighted by their losses.

    Classes join one at a time. A row lists the sums by the votes cast so far, from the fewest that can still reach k.
    """
    rows: dict[int, tuple[int, list[Real], list[Real]]] = {0: (0, [1], [0])}
    for joined, (terms, loss) in enumerate(series, 1):
        fewest = k - (len(series) - joined) * top
        behind, level = terms[top - 1 :: -1], terms[top]
        grown = {}
        for leaders in range(min(joined, k // top) + 1):
            most = min(k if leaders else k - top, leaders * top + (joined - leaders) * (top - 1))
            votes = range(max(fewest, leaders * top), most + 1)
            chances, weighted = [0] * len(votes), [0] * len(votes)
            if leaders in rows:
                start, old_chances, old_weighted = rows[leaders]
                chances = _convolve(old_chances, start, behind, votes)
                weighted = _convolve(old_weighted, start, behind, votes) if leaders else weighted
            if leaders - 1 in rows:
                start, old_chances, old_weighted = rows[leaders - 1]
                added = 0 if first_only and leaders > 1 else loss
                for cast in range(max(votes.start, start + top), min(votes.stop, start + top + len(old_chances))):
                    new, old = cast - votes.start, cast - start - top
                    chances[new] += level * old_chances[old]
                    weighted[new] += level * (old_weighted[old] + added * old_chances[old])
            if votes:
                grown[leaders] = votes.start, chances, weighted
        rows = grown
    return {leaders: (chances[0], weighted[0]) for leaders, (_, chances, weighted) in rows.items()}


def _convolve(row: list[Real], start: int, descending: list[Real], powers: range) -> list[Real]:
    """Some coefficients of the product of z^start Σ row[j] z^j and a polynomial."""
    degree, result = len(descending) - 1, []
    for power in powers:
        first = power - start - degree
        skipped = max(-first, 0)
        window = row[first + skipped : first + degree + 1] if power >= start else []
        result.append(sum(map(mul, window, descending[skipped : skipped + len(window)])))
    return result
