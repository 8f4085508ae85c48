"""The options that several commands share. The API checks their values."""

from typing import Annotated

from typer import Option

SETTINGS = ("problem", "classes", "ties", "let", "assume", "metric", "digits", "timeout")

Problem = Annotated[
    str | None, Option(metavar="NAME|FILE", help="triangular, disks, patches, gaussians, ..., or a problem file.")
]
Classes = Annotated[str | None, Option(metavar="M|any", help="The number of classes.")]
Ties = Annotated[str | None, Option(metavar="random|lowest|reject", help="What a tied vote does; random by default.")]
Let = Annotated[list[str] | None, Option(metavar="'SYMBOL = MEANING'", help="Your own symbol. Repeatable.")]
Assume = Annotated[list[str] | None, Option(metavar="RELATION", help="A hypothesis, such as 'n >= 2'. Repeatable.")]
Metric = Annotated[str | None, Option(metavar="euclidean|manhattan|chebyshev")]
Digits = Annotated[str | None, Option(metavar="D", help="The precision of numeric values; 50 by default.")]
Timeout = Annotated[str | None, Option(metavar="SECONDS", help="The time limit for one formula.")]
Neighbours = Annotated[int, Option("-k", metavar="K", help="The number of neighbours.")]
Seed = Annotated[int | None, Option(metavar="S", help="Repeats a run.")]
PlainFormat = Annotated[str, Option("--format", metavar="text|json")]
Format = Annotated[str, Option("--format", metavar="text|json|markdown|latex")]
AuditFormat = Annotated[str, Option("--format", metavar="FORMAT", help="text, json, markdown, latex, github or junit.")]
