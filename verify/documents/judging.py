"""Judge a formula in a document, where a hypothesis or a stranger's symbol must raise no alarm."""

import shlex
from contextlib import suppress
from dataclasses import replace

from derivations import quantities as q
from derivations.algebra import functions as f
from derivations.algebra import statements as s
from derivations.errors import InputError
from verify.claims.claim import Claim, Setting
from verify.claims.corrections import holds
from verify.claims.judging import explained, general_if_possible, on_the_problem
from verify.claims.scoping import Finding, NeedsProblem
from verify.notation.errors import NotationError
from verify.notation.formula import Formula, read_formula
from verify.notation.reading import reading
from verify.notation.sentences import say
from verify.reports.prose import Code
from verify.results import Result


def judge_in_document(claim: Claim) -> Result:
    setting = claim.setting
    assert setting
    try:
        formula = read_formula(claim.formula, claim.settings.let, claim.settings.assume, setting.twins)
    except InputError as error:
        return _unreadable(claim, error, replace(setting, is_doubtful=setting.is_doubtful or setting.is_generated))
    whole = s.All(*(s.All(link.hypothesis, link.conclusion) for link in formula.links))
    if not whole.has(q.Quantity, q.Rho, q.Majorant) and (setting.is_generated or not setting.is_example):
        return claim.result("skipped", "It names no risk.", names_a_risk=False)
    is_ours = not setting.is_doubtful and bool(whole.has(q.Overall, q.LocalRisk, q.LocalBayesRisk, q.Rho, q.Majorant))
    skipped = claim.result("skipped", "", reading=reading(formula), names_a_risk=is_ours)
    try:
        finding = _finding(claim, formula, setting)
    except NeedsProblem as error:
        if setting.inline and _may_be_a_hypothesis(formula):
            return replace(
                skipped, reason=say("It is a condition, or a value on a problem that is not set."), names_a_risk=False
            )
        return replace(skipped, reason=say("It needs a problem: {}.", error.args[0]), needs="problem=NAME-OR-FILE")
    except InputError as error:
        return replace(skipped, reason=say("It cannot be checked: {}.", str(error)))
    if finding.worst.is_vague:
        return replace(skipped, reason=say("It is approximate, or does not say what grows."), names_a_risk=False)
    if finding.verdict in ("refuted", "undecided"):
        if excuse := _excuse(formula, finding, setting):
            return replace(skipped, reason=say("It is taken for {}.", excuse), names_a_risk=False)
        if setting.is_doubtful:
            doubt = "It would not hold of nearest neighbours, and nothing nearby says that it is about them."
            return replace(skipped, reason=say(doubt), needs=_let("R^* = R^*"), names_a_risk=whole.has(q.BAYES))
        if conditional := _under_its_conditions(claim, setting):
            return conditional
    return explained(claim, formula, finding)


def _let(definition: str) -> str:
    return f"let={shlex.quote(definition)}" if "'" not in definition else f'let="{definition}"'


def _unreadable(claim: Claim, error: InputError, setting: Setting) -> Result:
    if not isinstance(error, NotationError):
        return claim.result("skipped", say("It cannot be read: {}.", str(error)), names_a_risk=not setting.is_doubtful)
    span = error.span if error.source == claim.formula else None
    needs = error.suggestion and _let(error.suggestion)
    if not needs and error.cause.startswith("unknown") and span:
        needs = _let(f"{claim.formula[slice(*span)]} = ...")
    is_ours = setting.names_a_risk and not setting.is_doubtful and not error.cause.startswith("this is an expression")
    return claim.result(
        "skipped", say("It cannot be read: {}.", error.cause), span=span, needs=needs, names_a_risk=is_ours
    )


def _finding(claim: Claim, formula: Formula, setting: Setting) -> Finding:
    settings = claim.settings
    if setting.is_example and settings.problem and any(link.conclusion.has(q.Quantity) for link in formula.links):
        return on_the_problem(formula, settings)
    return general_if_possible(formula, replace(settings, classes=2) if formula.two_classes else settings)


def _may_be_a_hypothesis(formula: Formula) -> bool:
    """It only compares a quantity with a constant, or equates two bare quantities."""

    def is_plain(relation: s.Statement) -> bool:
        if not isinstance(relation, s.Relation):
            return False
        risky = [side for side in relation.args if side.has(q.Quantity)]
        if len(risky) == 2:
            return isinstance(relation, s.Equal) and all(isinstance(side, q.Quantity) for side in risky)
        is_single = all(isinstance(side, q.Quantity) or len(side.atoms(q.Quantity)) == 1 for side in risky)
        return is_single and not relation.has(q.n, q.x, f.Limit)

    return all(link.hypothesis == s.TRUE and is_plain(link.conclusion) for link in formula.links)


def _excuse(formula: Formula, finding: Finding, setting: Setting) -> str | None:
    if setting.inline and _may_be_a_hypothesis(formula):
        return "a condition, since it does not always hold"
    goal = finding.worst.goal
    if not (setting.is_special_case and isinstance(goal.conclusion, s.Equal)) or goal.scope.values:
        return None
    # A case of equality has a bound behind it, or says what the posteriors then are.
    bounds = (kind(*goal.conclusion.args) for kind in (s.AtMost, s.AtLeast))
    if goal.conclusion.has(q.Posterior) or any(holds(goal, bound) for bound in bounds):
        return "the case of equality that its sentence describes"
    return None


def _under_its_conditions(claim: Claim, setting: Setting) -> Result | None:
    """The result with the formulas after its sentence's "if" assumed, where it then holds."""
    readable = []
    for condition in setting.conditions:
        with suppress(InputError):
            read_formula("0 = 0", claim.settings.let, [condition], setting.twins)
            readable.append(condition)
    if not readable:
        return None
    claim = replace(claim, settings=claim.settings.updated({"assume": readable}))
    with suppress(InputError):
        formula = read_formula(claim.formula, claim.settings.let, claim.settings.assume, setting.twins)
        if (finding := _finding(claim, formula, setting)).verdict in ("proved", "supported"):
            result = explained(claim, formula, finding)
            note = say("The condition {} was taken from its sentence.", Code(", ".join(readable)))
            return replace(result, notes=(*result.notes, note))
    return None
