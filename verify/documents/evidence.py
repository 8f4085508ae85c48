"""Whether a formula is about this theory at all. R, P, E, k and n mean other things in other chapters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from derivations.errors import InputError
from verify.documents.found import Found, Section
from verify.notation.definitions import expanded
from verify.notation.nesting import ARROWS, RELATIONS, Group, Items, key, nest
from verify.notation.spelling import names_in

_NEIGHBOURS = re.compile(
    r"neighbo|(?<![a-z])(k|\d)?\$?-?NNs?\b|\bknn|Cover\W+(and\W+|&\W+)?Hart|plus proches? voisins?|Nachbar|vecinos?",
    re.IGNORECASE,
)
_DECISIONS = re.compile(r"\bBayes|classif|\bclass(es)?\b|\bvot(e|ing)|\brisks?\b|posterior|error rate", re.IGNORECASE)
_FEW_WORDS = 12
_SPECIAL_CASE = re.compile(
    r"\b(if and only if|iff|only (if|when)|(exactly|precisely) when|attain|achiev|equality|reached|worst.case|best.case"
    r"|in (this|that|which) case|is constant|no.information|for which|such that|for instance|for example)",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(
    r"\b(if|when|whenever|provided|as long as|so long as|suppose|assum\w+|unless|for|with|given)\b", re.IGNORECASE
)

Evidence = Literal["sure", "doubtful", "none"]


@dataclass(frozen=True)
class Marks:
    """What a formula's own symbols say."""

    is_relation: bool = False
    starred: tuple[str, ...] = ()
    """Each base that carries a Bayes mark, as often as it does."""
    ruled: bool = False
    unmarked: frozenset[str] = frozenset()
    has_curves: bool = False
    """It has ρ_k, a posterior or T_k."""
    is_let: bool = False
    is_inequality: bool = False

    @property
    def is_telling(self) -> bool:
        """No other subject writes this: an NN mark, or a letter between two uses of its starred twin."""
        is_sandwich = self.is_inequality and any(self.starred.count(base) > 1 for base in self.unmarked)
        return self.ruled or self.is_let or is_sandwich


def _texts(items: Items) -> set[str]:
    return {item.text for item in items}.union(
        *(_texts(i.items) for i in items if isinstance(i, Group) and i.text == "(")
    )


@lru_cache(maxsize=4096)
def marks_of(source: str, lets: tuple[str, ...]) -> Marks:
    try:
        written = nest(source)
        items = expanded(written, lets)
    except (InputError, RecursionError):
        starred = re.findall(r"([RLPE])\^\{?\\?(?:\*|ast|star)", source[:2000])
        return Marks(bool(re.search(r"[=<>]|\\[lg]e", source)), tuple(starred), "NN" in source)
    names, texts = list(names_in(items)), _texts(items)
    return Marks(
        is_relation=bool(texts & (RELATIONS | ARROWS | {r"\xrightarrow"})),
        starred=tuple(name.base.text for name in names if name.bayes),
        ruled=any(name.ruled for name in names),
        unmarked=frozenset(name.base.text for name in names if not name.bayes) - {"e", "p"},
        has_curves=bool(re.search(r"\\rho_|\\eta|T_", key(items))),
        is_let=items != written and bool(names),
        is_inequality=bool(texts & {"<", ">", r"\le", r"\ge"}),
    )


@dataclass(frozen=True)
class Subject:
    """What a section is about."""

    own: bool
    """Its own words or formulas are about nearest neighbours, or it has hardly any words."""
    inherited: bool
    """A heading above it is."""
    decisions: bool
    """It is about classification."""
    twins: frozenset[str]


def subject_of(section: Section, marks: Sequence[Marks]) -> Subject:
    words = " ".join([*section.headings[-1:], section.prose])
    is_bare = len(re.findall(r"[^\W\d]{2,}", " ".join([*section.headings, section.prose[:2000]]))) <= _FEW_WORDS
    twins = frozenset(base for mark in marks for base in mark.starred)
    own = bool(_NEIGHBOURS.search(words)) or any(mark.is_telling for mark in marks) or (is_bare and bool(twins))
    inherited = any(map(_NEIGHBOURS.search, section.headings))
    return Subject(own, inherited, bool(_DECISIONS.search(words)), twins)


def evidence(marks: Marks, subject: Subject, twins: frozenset[str], *, is_directed: bool) -> Evidence:
    """`twins` are the document's. A doubtful formula may be proved, and is never refuted."""
    if not (marks.starred or marks.unmarked or marks.has_curves):
        return "none"
    if marks.is_telling or (marks.starred and (subject.own or subject.inherited or is_directed)):
        return "sure"
    if marks.starred:
        return "doubtful" if subject.decisions else "none"
    is_introduced = marks.has_curves or marks.unmarked & twins or is_directed
    if subject.own and is_introduced:
        return "sure"
    return (
        "doubtful"
        if subject.own or (is_introduced and (subject.inherited or subject.decisions or is_directed))
        else "none"
    )


def is_special_case(found: Found) -> bool:
    return bool(_SPECIAL_CASE.search(found.before) or _SPECIAL_CASE.search(found.after))


def conditions_beside(found: Found) -> tuple[str, ...]:
    """The inline formulas that follow a word such as "if" in the formula's sentence."""
    tails = (side[word.end() :] for side in (found.before, found.after) if (word := _CONDITIONAL.search(side)))
    return tuple(formula for tail in tails for formula in re.findall(r"\$([^$]+)\$", tail))[:4]
