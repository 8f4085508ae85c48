"""Tables of neighbours as people save them: CSV with commas or semicolons, TSV, or Markdown."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from derivations.errors import InputError
from verify.voting.columns import Columns, columns_of
from verify.voting.neighbours import Neighbour, neighbours_from, tidy
from verify.voting.numbers import Cell, Number, is_number, read_column

_DELIMITERS = "\t;|, "
_LINES_TO_HEADER = 100
_RULE = re.compile(r":?[-=]+:?|")
_EMPHASIS = re.compile(r"(\*\*|\*|`)(.+)\1")


@dataclass(frozen=True)
class Table:
    neighbours: list[Neighbour]
    ordered: bool
    """Whether it says which neighbours are nearer: by distances, by ranks, or as a bare list of labels."""


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    columns: Columns
    header: _Row | None = None


def read_table(text: str, name: str) -> Table:
    if "\0" in text:
        raise InputError(f"{name}: not a text file. Save the table as CSV.")
    try:
        layout = _with_header(text) or _without_header(text, name)
        rows = _body(text, layout)
    except csv.Error as error:
        raise InputError(f"{name}: {error}") from error
    if not rows:
        raise InputError(f"{name}: the table has no neighbours")
    if layout.header:
        layout.columns.require_one_of_each(layout.header.cells, f"{name}:{layout.header.line}")
    width = len((layout.header or rows[0]).cells)
    for row in rows:
        if len(row.cells) > width:
            raise InputError(
                f"{name}:{row.line}: {len(row.cells)} cells in a table of {width} columns. "
                f"Put a cell that holds {layout.delimiter!r} in double quotes."
            )

    def column(positions: tuple[int, ...]) -> list[Cell]:
        return [Cell(f"{name}:{row.line}", row.cell(position)) for position in positions for row in rows]

    def numbers(positions: tuple[int, ...], what: str) -> list[Number]:
        return read_column(column(positions), what, "," if layout.delimiter == ";" else ".")

    columns = layout.columns
    distances, ranks = numbers(columns.distance, "distance"), numbers(columns.rank, "rank")
    alone = all(sum(map(bool, row.cells)) == 1 for row in rows)
    return Table(neighbours_from(column(columns.label), distances, ranks), ordered=bool(columns.numeric) or alone)


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """The rows that hold something, without their empty cells at the end."""
    markdown = delimiter == "|"
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, escapechar="\\" if markdown else None)
    line = 1
    for row in reader:
        cells = [tidy(cell) for cell in row]
        if markdown:
            cells = [plain[2] if (plain := _EMPHASIS.fullmatch(cell)) else cell for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        is_rule = len(cells) > 1 and all(map(_RULE.fullmatch, cells))
        is_comment = bool(cells) and cells[0].startswith("# ")
        if cells and not is_rule and not is_comment:
            yield _Row(line, cells)
        line = reader.line_num + 1


def _with_header(text: str) -> _Layout | None:
    """The delimiter and the row that name the most columns. A title may name some, but no numbers follow it."""
    best, best_score = None, (False, 0, 0)
    for delimiter in _DELIMITERS:
        rows = list(islice(_rows(text, delimiter), _LINES_TO_HEADER))
        for row, below in zip(rows, [*rows[1:], _Row(0, [])], strict=False):
            columns = columns_of(row.cells)
            # Cut at the wrong delimiter, or at spaces, any sentence may seem to be a header.
            if len(row.cells) == 1 and (columns.numeric or re.search(r"[\t;|,]", row.cells[0])):
                continue
            has_numbers = any(is_number(below.cell(position)) for position in columns.numeric)
            if delimiter == " " and not (has_numbers and len(row.cells) == len(below.cells)):
                continue
            score = (has_numbers, sum(map(bool, vars(columns).values())), len(row.cells) == len(below.cells))
            if score[1] and score > best_score:
                best, best_score = _Layout(delimiter, columns, row), score
    return best


def _without_header(text: str, name: str) -> _Layout:
    """A bare list of labels, or a column of labels beside a column of distances."""
    for delimiter in _DELIMITERS.strip(" "):
        rows = list(islice(_rows(text, delimiter), _LINES_TO_HEADER))
        if all(len(row.cells) == 1 for row in rows):
            continue
        numeric = [position for position in (0, 1) if all(is_number(row.cell(position)) for row in rows)]
        if len(numeric) == 1 and len(rows[0].cells) == 2:
            return _Layout(delimiter, Columns(label=(1 - numeric[0],), distance=(numeric[0],)))
        raise InputError(
            f"{name}:{rows[0].line}: the columns cannot be told apart. "
            "Add a header that names 'label', and 'distance' or 'rank'."
        )
    return _Layout(",", Columns(label=(0,)))


def _body(text: str, layout: _Layout) -> list[_Row]:
    header, rows = layout.header, _rows(text, layout.delimiter)
    if header is None:
        return list(rows)
    # Tables that were pasted together repeat their header.
    rows = (row for row in rows if row.line > header.line and (row.cells != header.cells or len(row.cells) == 1))
    if layout.delimiter == "|":  # a Markdown table ends where the prose goes on
        lines = text.split("\n")
        rows = takewhile(lambda row: "|" in lines[row.line - 1], rows)
    return list(rows)
