"""Decimals whose every digit is right."""

from decimal import Context, Decimal

from flint import fmpq
from sympy import Basic, Expr

from derivations.algebra.functions import Ball, Floor
from derivations.algebra.numbers import digits_in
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


def right_digits(node: Basic, most: int) -> int:
    """To how many significant digits its least accurate number is known."""
    balls = (ball.args for ball in node.atoms(Ball))
    return int(min([most, *(digits_in(Floor(abs(middle) / (2 * radius))) for middle, radius in balls if radius)]))
