"""The order in which terms and factors are written.

A polynomial in n, k or M falls from its highest power. Anything else starts with what matters most: the limit before
the excess, and low powers of a small risk before high ones.
"""

from typing import Any

from sympy import Add, Expr, Mul, default_sort_key

from derivations import quantities as q
from derivations.algebra import functions as f


def _degree(node: Expr, counts: Any) -> float:
    if counts(node):
        return 1
    if node.is_Add:
        return max(_degree(arg, counts) for arg in node.args)
    if node.is_Mul:
        return sum(_degree(arg, counts) for arg in node.args)
    return float(node.exp) * _degree(node.base, counts) if node.is_Pow and node.exp.is_Rational else 0


def _is_integer_variable(node: Expr) -> bool:
    return bool(node.is_Symbol and node.name in ("n", "k", "M", "m", "z"))


def _is_small(node: Expr) -> bool:
    return isinstance(node, q.Quantity | q.Rho | q.Majorant) or (node.is_Symbol and not _is_integer_variable(node))


def _base(term: Expr) -> float:
    powers = (factor for factor in Mul.make_args(term) if factor.is_Pow and factor.base.is_Rational)
    bases = [float(p.base) ** (-1 if p.exp.could_extract_minus_sign() else 1) for p in powers if p.exp.free_symbols]
    return min(bases, default=1.0)


def ordered_terms(node: Add) -> list[Expr]:
    def rank(term: Expr) -> Any:
        rest = term.as_coeff_Mul()[1]
        smallness = _degree(term, _is_small)
        is_excess = node.has(q.Quantity) and smallness < 1 and rest != 1
        sizes = is_excess, smallness, -_base(term), -_degree(term, _is_integer_variable)
        return term.has(f.Order, f.SmallOrder), term.has(f.Binder, q.Variance), *sizes, rest != 1, _key(rest)

    terms = sorted(node.args, key=rank)
    positive = [term for term in terms if term.as_coeff_Mul()[0] > 0 and not term.has(f.Order)]
    if positive and (len(terms) == 2 or node.has(q.Quantity)):  # to spare a leading minus sign
        terms.insert(0, terms.pop(terms.index(positive[0])))
    return terms


def _key(node: Expr) -> Any:
    return sorted(default_sort_key(factor) for factor in Mul.make_args(node)) if len(node.args) < 9 else []


def ordered_factors(factors: list[Expr]) -> list[Expr]:
    def rank(factor: Expr) -> Any:
        base = factor.base if factor.is_Pow else factor
        is_exponential = factor.is_Pow and bool(factor.exp.free_symbols) and base.is_Rational
        kind = (
            isinstance(base, f.Binder | f.Cases),
            is_exponential,
            not factor.is_number and not isinstance(base, f.Root | f.Choose),
            factor.has(q.Quantity, q.r, q.x),
            base.is_Add,
            isinstance(base, f.Inert),
        )
        return *kind, _degree(base, _is_integer_variable), base.as_coeff_Add()[0], _key(base) if not base.is_Add else []

    return sorted(factors, key=rank)
