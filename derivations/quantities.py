"""The quantities of the theory, as SymPy objects that formulas are built from."""

from sympy import Basic, Expr, Symbol

from derivations.algebra.functions import Inert

n = Symbol("n", real=True)
k = Symbol("k", real=True)
M = Symbol("M", real=True)
j = Symbol("j", real=True)
"""Counts the steps that the dots of a chain leave out."""
r = Symbol("r", real=True)
"""Ranges over [0, 1/2]."""
x = Symbol("x", real=True)
neighbour = Symbol("x'", real=True)
INTEGERS = (n, k, M, j)


class Quantity(Inert):
    """Depends on the distribution."""


class Overall(Quantity):
    """One number for a whole distribution."""


class Local(Quantity):
    """A function of the posteriors at the query."""


class BayesRisk(Overall):
    nargs = 0


class Risk(Overall):
    """Risk(k): the large-sample risk R_k."""


class Tie(Overall):
    """Tie(k): T_k."""


class SampleRisk(Overall):
    """SampleRisk(k, n): R_k(n)."""


class SampleTie(Overall):
    """SampleTie(k, n): T_k(n)."""


class Mean(Overall):
    """The expectation over the query."""


class Variance(Overall):
    pass


class LocalBayesRisk(Local):
    nargs = 0


class LocalRisk(Local):
    """LocalRisk(k): r_k(x)."""


class LocalTie(Local):
    pass


class Posterior(Local):
    """Posterior(i), for classes numbered from 1."""


class PowerSum(Local):
    """PowerSum(d): the sum of the posteriors' d-th powers."""


class NeighbourPosterior(Local):
    """NeighbourPosterior(i): the posterior at the query's nearest neighbour."""


class Supremum(Inert):
    """The least upper bound over all distributions."""


class Rho(Inert):
    """Rho(k, r): the two-class conditional k-NN risk where the conditional Bayes risk is r."""


class Majorant(Inert):
    """Majorant(k, r): the least concave function above Rho(k, ·) on [0, 1/2]."""


BAYES = BayesRisk()
LOCAL_BAYES = LocalBayesRisk()


def is_local(expression: Basic) -> bool:
    """Whether it varies with the query, outside any expectation."""
    if isinstance(expression, Overall | Supremum):
        return False
    return isinstance(expression, Local) or expression in (x, neighbour) or any(map(is_local, expression.args))


def as_mean(quantity: Overall) -> Expr | None:
    """A large-sample quantity by its definition as an average over the query."""
    if isinstance(quantity, Variance):
        return Mean(quantity.args[0] ** 2) - Mean(quantity.args[0]) ** 2
    local = {BayesRisk: LocalBayesRisk, Risk: LocalRisk, Tie: LocalTie}.get(type(quantity))
    return local and Mean(local(*quantity.args))
