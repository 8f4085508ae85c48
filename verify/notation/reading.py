"""A formula as it was understood, in the standard symbols."""

from itertools import groupby

from derivations import quantities as q
from derivations.algebra import statements as s
from verify.notation.chains import Link
from verify.notation.formula import Formula
from verify.notation.printing import RELATIONS, Printer
from verify.reports.prose import Math


def reading(formula: Formula) -> Math:
    decimals = {node: text for node, text in formula.symbols.items() if node.is_Rational}
    printers = Printer(False, decimals), Printer(True, decimals)
    return Math(*(_written(formula, printer) + printer.condition(formula.assumptions) for printer in printers))


def _written(formula: Formula, printer: Printer) -> str:
    groups = [
        (hypothesis, list(links)) for hypothesis, links in groupby(formula.links, key=lambda link: link.hypothesis)
    ]
    match groups:
        case [(first, forth), (second, back)] if (first, second) == (_together(back), _together(forth)):
            return printer.show(first) + printer.pick(r" \iff ", " ⟺ ") + printer.show(second)
    arrow = printer.pick(r" \implies ", " ⟹ ")
    clauses = ((printer.show(when) + arrow) * (when != s.TRUE) + _chain(links, printer) for when, links in groups)
    return printer.pick(r", \quad ", ", ").join(clauses)


def _together(links: list[Link]) -> s.Statement:
    return s.conjunction(*(link.conclusion for link in links))


def _chain(links: list[Link], printer: Printer) -> str:
    text, last = "", None
    for link in links:
        relation = link.conclusion
        if not isinstance(relation, s.Relation):
            text, last = text + printer.pick(r", \quad ", ", ") * bool(text) + printer.show(relation), None
            continue
        is_rough = link.loose == "approximation"
        sign = printer.pick(r"\approx", "≈") if is_rough else printer.pick(*RELATIONS[type(relation)])
        if relation.has(q.j):
            if last != "dots":
                text += f" {sign} " * bool(text) + printer.pick(r"\dots", "…")
            last, dotted = "dots", sign
            if relation.right.has(q.j):
                continue
        elif last == "dots":
            text += f" {dotted} {printer.show(relation.left)}"
        elif last != relation.left:
            text += printer.pick(r", \quad ", ", ") * bool(text) + printer.show(relation.left)
        text, last = f"{text} {sign} {printer.show(relation.right)}", relation.right
    return text
