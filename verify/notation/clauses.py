"""Tell a formula's claims from its side conditions, such as `\\quad (n \\ge 3)` or `\\text{for odd } k`."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from sympy import Expr

from derivations import quantities as q
from derivations.algebra import statements as s
from derivations.algebra.functions import Remainder
from verify.notation.errors import NotationError
from verify.notation.expressions import Translator
from verify.notation.grammar import parse
from verify.notation.nesting import ARROWS, GAPS, OPERATORS, RELATIONS, Group, Item, Items, key, span_of, split, trimmed
from verify.notation.tokens import Token

_PUNCTUATION = (",", ";", ":", ".")
_ADJECTIVES = frozenset(["odd", "even", "classes", "binary"])
_FILLERS = ("for", "all", "every", "any", "each")
_CONNECTING = RELATIONS | OPERATORS | ARROWS | {"^", "_", "or", r"\xrightarrow"}
_EQUATION_NUMBER = re.compile(r"\((?:(?:[A-Z]\.?)?[0-9]{1,3}(?:\.[0-9]+)*[a-h]?|\*+|[iv]+)\)")
_QUANTITY = re.compile("Risk|Tie|Posterior|Mean|Variance|Rho|Majorant")


def _states_something(items: Items) -> bool:
    return any(item.text in RELATIONS | _ADJECTIVES | {"for", r"\xrightarrow"} for item in items)


def _clauses(items: Items) -> list[tuple[Items, bool]]:
    """Each clause, and whether a word or a bracket introduces it as a condition."""
    items = trimmed(items, *_PUNCTUATION)
    clauses: list[tuple[list[Item], bool]] = [([], False)]
    for position, item in enumerate(items):
        current, introduced = clauses[-1]
        so_far = trimmed(tuple(current))
        complete = bool(so_far) and so_far[-1].text not in _CONNECTING and _states_something(so_far)
        following = trimmed(items[position + 1 :]) if complete and item.text in {*GAPS, *_PUNCTUATION} else ()
        ahead = split(following, *_PUNCTUATION)[0]
        if item.text == "for":
            clauses.append(([], True))
        elif item.text == "and" or (item.text in _PUNCTUATION and (_states_something(ahead) or not complete)):
            clauses.append(([], introduced and position > 0 and bool(clauses[0][0] or item.text == "and")))
        elif item.text in GAPS and ahead and ahead[0].text not in _CONNECTING and _states_something(ahead):
            clauses.append(([], introduced and bool(clauses[0][0])))
        elif isinstance(item, Group) and item.text == "(" and complete and _states_something(item.items):
            clauses += [*((list(clause), True) for clause, _ in _clauses(item.items)), ([], False)]
        else:
            current.append(item)
    return [(kept, introduced) for clause, introduced in clauses if (kept := trimmed(tuple(clause), *_PUNCTUATION))]


def without_number(items: Items, source: str) -> Items:
    """Without an equation number that was typed by hand, such as a final `\\qquad (3)`."""
    body = trimmed(items, *_PUNCTUATION)
    if len(body) < 4 or body[-1].text != "(" or not _EQUATION_NUMBER.fullmatch(key(body[-1:])):
        return items
    before, gap = body[-2], body[-1].span[0] - body[-2].span[1]
    is_sized = bool(re.search(r"\\(left|[bB]ig)", source[before.span[1] : body[-1].span[0]]))
    if before.text in _CONNECTING or not any(item.text in RELATIONS for item in body):
        return items
    if before.text in {*GAPS, *_PUNCTUATION} or (gap > 1 and not is_sized):
        return body[:-1]
    if gap == 1 and (before.text == "(" or key((before,)) == "*"):
        raise NotationError("this could be a factor or the equation's number; write \\cdot, or \\tag", body[-1].span)
    return items


def _with_bounds(clause: Items) -> Items:
    """R \\in [a, b] as a chain."""
    sides = split(clause, r"\in")
    if (
        len(sides) != 2
        or len(sides[1]) != 1
        or not isinstance(interval := sides[1][0], Group)
        or interval.text not in "(["
    ):
        return clause
    if len(ends := split(interval.items, ",")) != 2:
        raise NotationError("an interval has two ends", interval.span)
    lower, upper = (
        Token(r"\le" if bracket in "[]" else "<", interval.span) for bracket in (interval.text, interval.closing)
    )
    below, above = (() if r"\infty" in key(end) else end for end in ends)
    return (*below, *[lower] * bool(below), *sides[0], *[upper] * bool(above), *above)


def _is_a_range(clause: Items) -> bool:
    """One quantity between constants, as in `R^* \\le 1/2`."""
    texts = {item.text for item in clause}
    return len(_QUANTITY.findall(key(clause))) == 1 and "=" not in texts and r"\approx" not in texts


def separated(items: Items) -> tuple[Items, list[Items]]:
    """The claims, joined by `and`, and the conditions."""
    if re.match(r"[nkM]\\to\\infty\\implies", key(items[:4])):  # the same as "as k \to \infty"
        items = (*items[4:], Token("for", items[3].span), *items[:3])
    clauses = [(_with_bounds(clause), introduced) for clause, introduced in _clauses(items)]
    last_arrow = max((i for i, (clause, _) in enumerate(clauses) if any(t.text in ARROWS for t in clause)), default=-1)
    claims: list[Items] = []
    conditions: list[Items] = []
    for position, (clause, introduced) in enumerate(clauses):
        if position <= last_arrow and (_states_something(clause) or position == last_arrow):
            is_condition = False
        elif claims and not introduced:
            has_quantity = _QUANTITY.search(key(clause))
            is_condition = not has_quantity or (_is_a_range(clause) and not _is_a_range(claims[-1]))
        else:
            is_condition = introduced
        (conditions if is_condition else claims).append(clause)
    joined = [item for claim in claims for item in (Token("and", claim[0].span), *claim)]
    return tuple(joined[1:]), conditions


@dataclass
class Conditions:
    reader: Translator
    statements: list[s.Statement] = field(default_factory=list)
    sets_parity: bool = False
    """They say which k are meant, so k is no longer odd by default."""
    growing: str | None = None
    """The variable of a trailing `as n \\to \\infty`."""

    def add_all(self, items: Items) -> None:
        for clause, _ in _clauses(items):
            self.add(_with_bounds(clause))

    def add(self, clause: Items) -> None:
        clause = tuple(item for item in clause if item.text not in _FILLERS and item.text not in GAPS)
        text = key(clause)
        if parity := re.fullmatch(r"(odd|even)?([nkM])(?:is)?(odd|even)?", text):
            if word := parity[1] or parity[3]:
                self._note(s.Equal(Remainder(getattr(q, parity[2]), 2), int(word == "odd")))
        elif count := re.fullmatch(r"binary|(two|\d{1,4})classes", text):
            self._note(s.Equal(q.M, int(count[1]) if (count[1] or "").isdigit() else 2))
        elif growing := re.fullmatch(r"([nkM])\\to\+?\\infty", text):
            self.growing = growing[1]
        elif integers := re.fullmatch(r"([nkM])\\in\\mathbb\{[NZ]\}(\^\+|_\+)?", text):
            self.sets_parity |= integers[1] == "k"
        elif text in ("x", "r", "Mclasses"):
            return
        elif (
            len(sides := split(clause, r"\in")) == 2
            and len(sides[1]) == 1
            and isinstance(members := sides[1][0], Group)
        ):
            self._note(self._among(self._value(sides[0], clause), members.items))
        elif len(sides := split(clause, "=")) == 2 and any(item.text == "," for item in sides[1]):
            self._note(self._among(self._value(sides[0], clause), sides[1]))
        else:
            self._note(self.reader.condition(parse(clause, span_of(clause) if clause else (0, 0))))

    def _note(self, statement: s.Statement) -> None:
        self.statements.append(statement)
        self.sets_parity |= any(equal.has(q.k) for equal in statement.atoms(s.Equal, Remainder))

    def _value(self, items: Items, around: Items) -> Expr:
        return self.reader.value(parse(items, span_of(around)))

    def _among(self, variable: Expr, items: Items) -> s.Statement:
        """`1, 3, 5`, or with dots `1, 3, \\dots` and `1, \\dots, 9`."""
        before, *after = (
            [self._value(entry, items) for entry in split(side, ",") if entry] for side in split(items, r"\dots")
        )
        if not after:
            return s.Some(*(s.Equal(variable, value) for value in before))
        steps = {b - a for a, b in pairwise(before)} or {1}
        if not before or len(after) > 1 or len(steps) > 1 or not all(v.is_Integer for v in before) or min(steps) < 1:
            raise NotationError("the pattern of these values is unclear", span_of(items))
        in_step = s.Equal(Remainder(variable - before[0], min(steps)), 0)
        return s.All(s.AtLeast(variable, before[0]), in_step, *(s.AtMost(variable, last) for last in after[0][-1:]))
