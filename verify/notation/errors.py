"""A refusal that points at its place in the formula."""

from derivations.errors import InputError
from verify.reports.terminal import marked

Span = tuple[int, int]


class NotationError(InputError):
    def __init__(self, cause: str, span: Span, suggestion: str | None = None) -> None:
        super().__init__(cause, span, suggestion)
        self.cause, self.span, self.suggestion = cause, span, suggestion
        """`suggestion` is a `let` that would probably settle it."""
        self.source = ""

    def __str__(self) -> str:
        message = f"{self.cause} (at character {self.span[0] + 1})"
        return (
            "\n".join([message, *(f"    {line}" for line in marked(self.source, self.span))])
            if self.source
            else message
        )
