"""The high-precision route: each quantity from its defining integral.

It shares only the definition of a problem with the exact derivations, so that each can check the other.
"""

from verify.precision.approximation import Approximation
from verify.precision.finite_sample import finite_sample_risk, neighbour_expectation
from verify.precision.integrals import integral
from verify.precision.large_sample import bayes_risk, expectation, large_sample_risk
from verify.precision.votes import vote_outcome

__all__ = [
    "Approximation",
    "bayes_risk",
    "expectation",
    "finite_sample_risk",
    "integral",
    "large_sample_risk",
    "neighbour_expectation",
    "vote_outcome",
]
