"""Sort a document's formulas into claims and the rest, following its directives."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.claims.claim import Claim, Setting
from verify.documents import evidence
from verify.documents.directives import Directions
from verify.documents.evidence import Marks, Subject
from verify.documents.found import Directive, Found
from verify.documents.scanning import scan
from verify.reports.prose import Text
from verify.results import Result
from verify.settings import Settings

Entry = tuple[Found, Settings, frozenset[str]]
"""A formula, with the settings and the flags that apply to it."""


def claims_in_document(path: Path, initial: Settings) -> list[Claim | Result]:
    entries = _directed(scan(path), initial)
    marks = [evidence.marks_of(found.expanded, settings.let) for found, settings, _ in entries]
    # Sections are told apart by identity, since hashing their prose again and again would be slow.
    by_section: dict[int, list[Marks]] = defaultdict(list)
    for (found, _, _), own in zip(entries, marks, strict=True):
        by_section[id(found.section)].append(own)
    sections = {id(found.section): found.section for found, _, _ in entries}
    subjects = {key: evidence.subject_of(section, by_section[key]) for key, section in sections.items()}
    twins = frozenset().union(*(subject.twins for subject in subjects.values() if subject.own or subject.inherited))
    return [
        _sorted(entry, own, subjects[id(entry[0].section)], twins) for entry, own in zip(entries, marks, strict=True)
    ]


def _directed(items: list[Found | Directive], initial: Settings) -> list[Entry]:
    entries: list[Entry] = []
    state, flags = Directions(initial), frozenset[str]()
    for item in items:
        if isinstance(item, Directive):
            flags |= state.follow(item).flags - {"begin", "end"}
        elif state.block is not None:
            is_aside = item.inline and state.block.get("as", "").lower() != "inline"
            generated = {"generated", "skip" if is_aside else "example" if "derive" in state.block else ""}
            entries.append((item, state.settings, frozenset(generated)))
        else:
            entries.append((item, state.settings, entries[-1][2] if item.continues_display and entries else flags))
            flags = frozenset()
    return entries


def _sorted(entry: Entry, marks: Marks, subject: Subject, twins: frozenset[str]) -> Claim | Result:
    found, settings, flags = entry
    labels: dict[str, Any] = {"file": str(found.place.file), "line": found.place.line, "cell": found.place.cell}
    labels["erratum"] = "erratum" in flags
    is_named = bool(flags & {"example", "erratum", "generated"})
    weight = evidence.evidence(marks, subject, twins, is_directed=bool(settings.problem or settings.let))
    skipped = Result(found.written, "skipped", Text(), names_a_risk=False, **labels)
    if "skip" in flags:
        return replace(
            skipped,
            reason=Text(
                "It is part of a generated explanation." if "generated" in flags else "A directive says to skip it."
            ),
        )
    if found.fault:
        return replace(skipped, reason=Text(f"It cannot be read: {found.fault}."), names_a_risk=weight == "sure")
    if not marks.is_relation:
        return replace(skipped, reason=Text("It states no relation."))
    if weight == "none" and not is_named:
        return replace(skipped, reason=Text("Nothing in it or near it names a risk of this theory."))
    setting = Setting(
        twins=(subject.twins | twins if weight == "sure" or subject.own else subject.twins) - {"r"},
        inline=found.inline and not is_named,
        is_example="example" in flags,
        names_a_risk=bool(
            marks.starred
            or marks.ruled
            or marks.is_let
            or marks.unmarked & (twins | {"R"} | subject.twins)
            or marks.has_an_error
        ),
        is_generated="generated" in flags,
        is_doubtful=weight != "sure" and not is_named,
        conditions=evidence.conditions_beside(found),
        is_special_case=evidence.is_special_case(found) and not is_named,
    )
    return Claim(found.expanded, settings, setting, labels=labels | {"formula": found.written})
