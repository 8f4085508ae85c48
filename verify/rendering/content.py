"""What goes into one generated block."""

import re
from dataclasses import dataclass, replace
from itertools import product

from derivations import limits
from derivations import quantities as q
from derivations.algebra import functions as f
from derivations.errors import InputError
from verify.claims.claim import Claim
from verify.claims.judging import judge
from verify.deriving.expressions import authors_symbols, derive, evaluated, scope_for
from verify.deriving.requests import proof
from verify.evaluation.reduction import is_constant
from verify.evaluation.values import event_of
from verify.notation.decimals import decimal
from verify.notation.formula import read_expression
from verify.notation.sentences import digits_of, if_short, in_symbols
from verify.reports import breaking, latex, markdown
from verify.reports.blocks import Block, Display, Paragraph, Table
from verify.reports.prose import Math, with_error
from verify.settings import Settings
from verify.tables import flag, one_of, whole_number

_FORMS = {
    "display": ("label", "expand", "width"),
    "inline": (),
    "command": ("name",),
    "table": ("n", "k", "simulate"),
    "steps": ("label", "expand", "width"),
}
_SHOWN_DIGITS = 6


@dataclass(frozen=True)
class Request:
    keys: tuple[tuple[str, str], ...]
    settings: Settings
    is_latex: bool

    @property
    def form(self) -> str:
        return dict(self.keys).get("as", "display").lower()


def content(request: Request) -> str:
    keys, form = dict(request.keys), one_of("as", request.form, _FORMS)
    if ("derive" in keys) == ("prove" in keys):
        raise InputError("a block needs either derive='EXPRESSION' or prove='FORMULA'")
    if stray := set(keys) - {"derive", "prove", "as", *_FORMS[form]}:
        raise InputError(f"{min(stray)} has no use with as={form}")
    # A page wants few digits, unless the author has asked for a number of them.
    digits = _SHOWN_DIGITS if request.settings.digits == Settings().digits else request.settings.digits
    settings = replace(request.settings, digits=digits)
    if "prove" in keys:
        return _written(request, list(proof(judge(Claim(keys["prove"], request.settings.shared()))).steps))
    if form == "table":
        return _written(request, [_table(keys, settings)])
    expand = whole_number("expand", keys["expand"], 0) if "expand" in keys else None
    derivation = derive(keys["derive"], settings, expand, steps=form == "steps")
    if form == "inline":
        return f"${derivation.latex}$" if request.is_latex else markdown.inline(derivation.latex)
    if form == "command":
        return _command(keys.get("name", ""), derivation.latex, request)
    results = [Display(derivation.expansion)] if derivation.expansion else derivation.displays
    text = _written(request, [*derivation.steps, *_labelled(list(results), keys.get("label"))])
    return "\n" + text if derivation.steps and request.is_latex else text  # a derivation starts a paragraph


def _command(name: str, value: str, request: Request) -> str:
    if not re.fullmatch(r"\\?[A-Za-z]+", name):
        raise InputError("as=command needs name=..., of letters only")
    name = "\\" + name.lstrip("\\")
    return (
        f"\\newcommand{{{name}}}{{\\ensuremath{{{value}}}}}"
        if request.is_latex
        else f"$\\newcommand{{{name}}}{{{value}}}$"
    )


def _labelled(blocks: list[Block], label: str | None) -> list[Block]:
    if label is not None and not re.fullmatch(r"[A-Za-z0-9:._+/-]+", label):
        raise InputError("a label may hold only letters, digits and : . _ + / -")
    assert isinstance(blocks[0], Display)
    return [replace(blocks[0], tag=label or ""), *blocks[1:]]


def _written(request: Request, blocks: list[Block]) -> str:
    most = whole_number("width", dict(request.keys).get("width", breaking.WIDTH), 30)
    lets = [block.let for block in blocks if isinstance(block, Paragraph) and block.let]
    marker = "% coverhart: let='{}'\n" if request.is_latex else "<!-- coverhart: let='{}' -->\n\n"
    write = latex.write if request.is_latex else markdown.write
    return "".join(map(marker.format, lets)) + write(blocks, own=True, most=most)


def _values(name: str, text: str) -> list[int]:
    """1,2,5 or 1..10 or 1,3..9"""
    values: list[int] = []
    for part in text.split(","):
        first, dots, last = part.partition("..")
        start = whole_number(name, first, 1)
        step = start - values[-1] if len(values) == 1 and start > values[-1] else 1
        run = range(start, whole_number(name, last.lstrip("."), start) + 1 if dots else start + 1, step)
        limits.TABLE_ROWS.enforce(len(values) + len(run))
        values += run
    return values


def _table(keys: dict[str, str], settings: Settings) -> Table:
    expression = read_expression(keys["derive"], settings.let)
    variables = [variable for variable in (q.k, q.n) if variable in expression.value.free_symbols]
    if not variables or [variable.name for variable in variables] != [name for name in "kn" if name in keys]:
        raise InputError(
            "a table needs values for each of the expression's variables, n or k, as in n=1,2,5 or n=1..10"
        )
    points = list(product(*(_values(variable.name, keys[variable.name]) for variable in variables)))
    limits.TABLE_ROWS.enforce(len(points))
    scope, symbols = scope_for(expression, settings), authors_symbols(expression, settings)
    is_simulated = flag("simulate", keys.get("simulate", False))
    rows = []
    for point in points:
        at = dict(zip(variables, point, strict=True))
        quantity = f.substituted(expression.value, at)
        if not is_constant(value := evaluated(quantity, f.substituted(expression.guards, at), scope)):
            raise InputError("each entry of a table must be a number")
        exact = None if value.has(f.Ball) else if_short(value)
        exact = Math(exact, exact) if exact and value.is_Rational else exact  # a slash keeps the rows apart
        exact = exact if exact and breaking.width(exact.latex) < 26 else None
        simulation = [_simulated(quantity, settings)] if is_simulated else []
        rows.append((*map(str, point), exact or "–", digits_of(decimal(value, settings.digits)), *simulation))
    names = [Math(shown, shown.own) for shown in (in_symbols(node, symbols) for node in (*variables, expression.value))]
    header = (*names, "decimal", *["simulation"] * is_simulated)
    if all(row[len(variables)] == "–" for row in rows):
        rows, header = (
            [row[: len(variables)] + row[len(variables) + 1 :] for row in rows],
            (*names, *["simulation"] * is_simulated),
        )
    return Table(header, tuple(rows), "r" * len(variables) + "l" * (len(header) - len(variables)))


def _simulated(quantity: object, settings: Settings) -> Math:
    from verify.simulation import simulate_risk

    if not isinstance(quantity, q.SampleRisk | q.SampleTie) or not settings.problem:
        raise InputError("only R_k(n) and T_k(n) can be set beside a simulation")
    k, n = map(int, quantity.args)
    run = simulate_risk(
        settings.problem, n, k, ties=settings.ties, event=event_of(quantity), metric=settings.metric, seed=0
    )
    return with_error(run.estimate, run.standard_error)
