"""A refusal that points at its place in the formula."""

from derivations.errors import InputError
from verify.reports.escape import terminal

Span = tuple[int, int]


class NotationError(InputError):
    def __init__(self, cause: str, span: Span, suggestion: str | None = None) -> None:
        super().__init__(cause, span, suggestion)
        self.cause, self.span, self.suggestion = cause, span, suggestion
        """`suggestion` is a `let` that would probably settle it."""
        self.source = ""

    def __str__(self) -> str:
        message = f"{self.cause} (at character {self.span[0] + 1})"
        return "\n".join([message, *(f"    {line}" for line in marked(self.source, self.span))]) if self.source else message


def marked(source: str, span: Span, width: int = 100) -> list[str]:
    """The text on one line, cut to the width around the span, and a line of carets beneath the span."""
    start, end = span
    before, within, after = (terminal(part) for part in (source[:start], source[start:end], source[end:]))
    within = within if len(within) <= width else within[: width - 1] + "…"
    room = max(20, width - len(within))
    if len(before) + len(after) > room:
        before = before if len(before) <= room // 2 else "…" + before[-(room // 2) :]
        after = after if len(after) <= room // 2 else after[: room // 2] + "…"
    return [before + within + after, " " * len(before) + "^" * max(1, len(within))]
