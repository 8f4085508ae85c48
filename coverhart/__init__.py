"""Derive, audit and typeset the formulas of nearest-neighbour classification theory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coverhart.api import audit, bounds, check, derive, load_problem, plot, render, report, simulate
from derivations.errors import InputError, OutOfReach

if TYPE_CHECKING:
    from derivations.problem import Problem
    from verify.deriving.derivation import Derivation
    from verify.deriving.ranges import Range
    from verify.rendering.files import Rendered
    from verify.results import Audit, Result, Witness
    from verify.simulation import Estimate, Frozen
    from verify.voting import Vote, vote

__all__ = [
    "Audit",
    "Derivation",
    "Estimate",
    "Frozen",
    "InputError",
    "OutOfReach",
    "Problem",
    "Range",
    "Rendered",
    "Result",
    "Vote",
    "Witness",
    "audit",
    "bounds",
    "check",
    "derive",
    "load_problem",
    "plot",
    "render",
    "report",
    "simulate",
    "vote",
]

# Loaded on first use, so that importing the package costs next to nothing.
_HOMES = {
    "derivations.problem": ["Problem"],
    "verify.deriving.derivation": ["Derivation"],
    "verify.deriving.ranges": ["Range"],
    "verify.rendering.files": ["Rendered"],
    "verify.results": ["Audit", "Result", "Witness"],
    "verify.simulation": ["Estimate", "Frozen"],
    "verify.voting": ["Vote", "vote"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'coverhart' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
