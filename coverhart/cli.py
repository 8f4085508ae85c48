"""The command line. Each command is one call of the public API, and one report."""

import io
import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import coverhart
from coverhart import options
from coverhart.progress import progress_bar
from derivations.errors import InputError
from verify.reports.dispatch import require_format
from verify.reports.escape import terminal

app = typer.Typer(
    help="Derive, audit and typeset the formulas of nearest-neighbour classification theory.",
    epilog="Exit status: 0 nothing wrong, 1 refuted or stale, 2 bad input, 3 undecided.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show(outcome: Any, format: str, *, verbose: bool = False, status: int = 0) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    print(coverhart.report(outcome, format, verbose=verbose, colour=colour))
    raise typer.Exit(status)


def _settings(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in options.SETTINGS}


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"coverhart {version('coverhart')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None: ...


@app.command()
def audit(
    files: Annotated[list[Path] | None, typer.Argument(help="Documents, folders or claims files.")] = None,
    problem: options.Problem = None,
    classes: options.Classes = None,
    ties: options.Ties = None,
    let: options.Let = None,
    assume: options.Assume = None,
    metric: options.Metric = None,
    digits: options.Digits = None,
    timeout: options.Timeout = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if a formula that names a risk is skipped.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every argument and every skip.")] = False,
    format: options.AuditFormat = "text",
) -> None:
    """Audit documents or claims files, or with none the built-in catalogue."""
    settings = _settings(locals())
    require_format("Audit", format)
    with progress_bar("Auditing") as progress:
        outcome = coverhart.audit(*files or (), strict=strict, progress=progress, **settings)
    _show(outcome, format, verbose=verbose, status=outcome.exit_status)


@app.command()
def check(
    formula: Annotated[str, typer.Argument(help="In LaTeX, or typed plainly: 'R <= 2R*(1 - R*)'.")],
    problem: options.Problem = None,
    classes: options.Classes = None,
    ties: options.Ties = None,
    let: options.Let = None,
    assume: options.Assume = None,
    metric: options.Metric = None,
    digits: options.Digits = None,
    timeout: options.Timeout = None,
    witness: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a counterexample as a problem file.")
    ] = None,
    format: options.AuditFormat = "text",
) -> None:
    """Prove or refute one formula."""
    settings = _settings(locals())
    require_format("Result", format)
    result = coverhart.check(formula, **settings)
    if witness and result.witness and result.witness.atoms:
        result.witness.save(witness)
    elif witness:
        print("coverhart: no distribution was found as a witness, so none was saved", file=sys.stderr)
    _show(result, format, status=coverhart.Audit((result,)).exit_status)


@app.command()
def derive(
    expression: Annotated[str, typer.Argument(help="Such as 'R_3(n)', 'R(n) - R' or '\\tilde\\rho_5(r)'.")],
    problem: options.Problem = None,
    classes: options.Classes = None,
    ties: options.Ties = None,
    let: options.Let = None,
    metric: options.Metric = None,
    digits: options.Digits = None,
    timeout: options.Timeout = "50",
    posteriors: Annotated[str | None, typer.Option(metavar="P,Q,...", help="Evaluate at these posteriors.")] = None,
    expand: Annotated[int | None, typer.Option(metavar="N", help="Also expand in 1/n, down to 1/n^N.")] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show the derivation, or the proof of a relation.")] = False,
    format: options.Format = "text",
) -> None:
    """Give the closed form of an expression."""
    settings = _settings(locals())
    require_format("Derivation", format)
    _show(coverhart.derive(expression, expand=expand, steps=steps, posteriors=posteriors, **settings), format)


@app.command()
def simulate(
    n: Annotated[int, typer.Option("-n", metavar="N", help="The number of samples.")],
    k: options.Neighbours = 1,
    problem: options.Problem = None,
    ties: options.Ties = None,
    metric: options.Metric = None,
    seed: options.Seed = None,
    se: Annotated[float | None, typer.Option(metavar="TARGET", help="Stop at this standard error.")] = None,
    trials: Annotated[int | None, typer.Option(metavar="T", help="Stop after this many training sets.")] = None,
    method: Annotated[str, typer.Option(metavar="conditional|literal")] = "conditional",
    event: Annotated[str, typer.Option(metavar="error|tie", help="What is counted.")] = "error",
    workers: Annotated[int | None, typer.Option(metavar="W", help="Threads. The result is the same for any.")] = None,
    format: options.Format = "text",
) -> None:
    """Estimate a risk by Monte Carlo, with its standard error."""
    settings = _settings(locals()) | {"seed": seed, "se": se, "trials": trials, "method": method, "event": event}
    require_format("Estimate", format)
    with progress_bar("Simulating") as progress:
        estimate = coverhart.simulate(n=n, k=k, workers=workers, progress=progress, **settings)
    _show(estimate, format, status=130 if estimate.interrupted else 0)


@app.command()
def bounds(
    error: Annotated[str | None, typer.Option(metavar="E", help="A large-sample k-NN error: 0.12, 1/3 or 12%.")] = None,
    bayes: Annotated[str | None, typer.Option(metavar="B", help="A Bayes risk, to go the other way.")] = None,
    k: options.Neighbours = 1,
    classes: Annotated[str | None, typer.Option(metavar="M|any", help="The number of classes, 2 by default.")] = None,
    digits: options.Digits = None,
    format: options.Format = "text",
) -> None:
    """Give the exact range of the Bayes risk at a large-sample error."""
    _show(coverhart.bounds(error=error, bayes=bayes, k=k, classes=classes, digits=digits), format)


@app.command()
def vote(
    file: Annotated[str | None, typer.Argument(help="A table of neighbours, or - for standard input.")] = None,
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="How many vote. By default, all.")] = None,
    labels: Annotated[str | None, typer.Option(metavar="A,B,A", help="The labels, nearest first.")] = None,
    ties: Annotated[
        str | None, typer.Option(metavar="random|lowest|reject", help="By default a tie stays a tie.")
    ] = None,
    seed: options.Seed = None,
    format: options.Format = "text",
) -> None:
    """Count the plurality vote of some neighbours."""
    _show(coverhart.vote(labels, k=k, table=file, ties=ties, seed=seed), format)  # type: ignore[arg-type]


@app.command()
def render(
    files: Annotated[list[Path], typer.Argument(help="LaTeX and Markdown files, or folders.")],
    check: Annotated[bool, typer.Option("--check", help="Change nothing; show what is out of date, and fail.")] = False,
    problem: options.Problem = None,
    classes: options.Classes = None,
    ties: options.Ties = None,
    let: options.Let = None,
    metric: options.Metric = None,
    digits: options.Digits = None,
    timeout: options.Timeout = None,
    format: options.PlainFormat = "text",
) -> None:
    """Rewrite the generated blocks of documents."""
    settings = _settings(locals())
    require_format("list", format)
    rendered = coverhart.render(*files, check=check, **settings)
    _show(rendered, format, status=int(check and any(file.stale for file in rendered)))


@app.command()
def plot(
    what: Annotated[str, typer.Argument(help="densities, risk, rho or region.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="A .pdf, .svg or .png file.")],
    k: Annotated[
        list[int] | None, typer.Option("-k", metavar="K", help="The number of neighbours. Repeatable.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", metavar="N", help="For risk: the greatest sample size.")] = None,
    claim: Annotated[str | None, typer.Option(metavar="FORMULA", help="For risk and region: draw this too.")] = None,
    problem: options.Problem = None,
    classes: options.Classes = None,
    ties: options.Ties = None,
    let: options.Let = None,
    metric: options.Metric = None,
    format: options.PlainFormat = "text",
) -> None:
    """Draw a figure."""
    settings = _settings(locals())
    require_format("list", format)
    coverhart.plot(what, output, k=k, n=n, claim=claim, **settings)
    print(json.dumps({"file": str(output)}) if format == "json" else terminal(f"Wrote {output}"))


def main() -> None:
    sys.set_int_max_str_digits(0)  # exact results can be very long
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except InputError as error:
        print("\n".join(map(terminal, f"coverhart: {error}".split("\n"))), file=sys.stderr)
        sys.exit(2)
