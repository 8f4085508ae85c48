"""What a formula's own sentence says about it: that it is a definition, a hypothesis, a special case, or denied."""

import re
from dataclasses import dataclass
from typing import Literal

from verify.documents.found import Found


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_SPECIAL_CASE = _words(
    r"if and only if|iff\b|only (if|when)|(exactly|precisely) when|attain|achiev|equality|reached|worst.case|best.case"
    r"|in (this|that|which) case|is constant|no.information|for which|such that|for instance|for example|coincide"
)
_EXAMPLE = _words(r"example|triangular|(these|those|this|our) (densit|distribution|problem|data)")
_CONDITIONAL = _words(r"(if|when|whenever|provided|as long as|so long as|suppose|assum\w+|for|with|given)\b")
_DENIED = _words(r"not true|(is|be) false|true or false|contradiction|(does|do|need) not (always )?(hold|follow)")
_SUPPOSED = _words(r"(suppose|assume|if|unless)( that| now| also)?$")
_DEFINING = _words(r"(put|define|let|write|writing|denote|set|setting)( also| now)?$")
_INTRODUCING = _words(r"(where|with|and)$")
_OWN_SYMBOL = re.compile(
    r"\s*((?![RLPEeMnkx])[A-Za-z]|\\(?:xi|zeta|phi|psi|alpha|beta|gamma|delta))(\([xX]\))?\s*:?=(.*)", re.DOTALL
)
_CLASS_COUNT = re.compile(
    r"\$\s*M\s*=\s*(\d{1,3})\s*\$|\$\s*[cCK]\s*=\s*(\d{1,3})\s*\$ classes|(any number of classes)|two|binary"
)
_PARITY = re.compile(r"\$k\$ (?:is )?(even)|(even) (?:values of )?\$k\$")
_REJECTING = _words(r"reject|abstain|abstention")
_REGIONS = _words(r"decision regions?")


@dataclass(frozen=True)
class Wording:
    conditions: tuple[str, ...] = ()
    """Formulas that follow a word such as "if"."""
    classes: int | Literal["any"] | None = None
    rejects_ties: bool = False
    is_special_case: bool = False
    is_of_an_example: bool = False
    is_asserted: bool = True
    """False where it is supposed, defined or denied."""


def wording_of(found: Found) -> Wording:
    sentence, before = f"{found.before} {found.after}", found.before
    tails = (side[word.end() :] for side in (before, found.after) if (word := _CONDITIONAL.search(side)))
    conditions = [formula for tail in tails for formula in re.findall(r"\$([^$]+)\$", tail)][:4]
    counts = list(_CLASS_COUNT.finditer(before))[-1:]
    stated = next((group for count in counts for group in count.groups() if group), None)
    return Wording(
        conditions=(*conditions, *[r"k \text{ even}"] * bool(_PARITY.search(sentence))),
        classes=None if not stated else max(2, int(stated)) if stated.isdigit() else "any",
        rejects_ties=bool(_REJECTING.search(sentence)),
        is_special_case=bool(_SPECIAL_CASE.search(sentence)),
        is_of_an_example=bool(_EXAMPLE.search(sentence)),
        is_asserted=not (
            _DENIED.search(sentence)
            or _SUPPOSED.search(before)
            or (_REGIONS.search(sentence) and "*" not in found.expanded)
        ),
    )


def definition_in(found: Found) -> str | None:
    """The `let` that "put r(x) = ..." amounts to. A risk's own letter is never taken as defined."""
    if not (parts := _OWN_SYMBOL.fullmatch(found.expanded.strip().rstrip(".,"))) or re.search(
        r"[=<>]|\\[lg]e(?!f)", parts[3]
    ):
        return None
    is_announced = _DEFINING.search(found.before) or ":=" in found.expanded
    if not (is_announced or (parts[1] != "r" and _INTRODUCING.search(found.before))):
        return None
    return f"{parts[1]}{parts[2] or ''} = {parts[3]}"
