"""Decimals whose every digit is right."""

from decimal import Context, Decimal

from flint import fmpq
from sympy import Expr

from derivations.constants import Numbers


def _rounded(value: fmpq, digits: int) -> Decimal:
    context = Context(prec=digits, Emax=10**9, Emin=-(10**9))
    return context.divide(Decimal(str(value.p)), Decimal(str(value.q)))


def decimal(constant: Expr, digits: int) -> str:
    """Rounded to this many significant digits, or to as many as are certain.

    >>> from sympy import sqrt
    >>> decimal(sqrt(2) / 1000, 6)
    '0.00141421'
    """
    middle, radius = Numbers().enclosure(constant, digits + 10)
    for certain in range(digits, 0, -1):
        if (low := _rounded(middle - radius, certain)) == _rounded(middle + radius, certain):
            return f"{low:f}" if -7 < low.adjusted() < certain else f"{low:e}"
    return "0"


def scientific(text: str) -> str:
    """A decimal in LaTeX."""
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa} \\times 10^{{{int(exponent)}}}" if exponent else mantissa
