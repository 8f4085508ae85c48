import json
import re
from xml.etree import ElementTree

import pytest
import sympy
from markdown_it import MarkdownIt

import coverhart

HOSTILE = r"\input{x} %_#&$ <script>|`*[a](b) " + "\x1b[31m\n::error::é字"


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    path = tmp_path_factory.mktemp("hostile") / "a_b%c&d.toml"
    labels = "".join(f"{key} = {json.dumps(HOSTILE, ensure_ascii=False)}\n" for key in ("id", "source", "section"))
    wrong = "formula = '\\undefined \\le R^*'\nlet = '\\undefined = R'"
    path.write_text(f"[[claim]]\n{labels}{wrong}\n[[claim]]\n{labels}formula = 'R^* \\le R'", encoding="utf-8")
    return coverhart.audit(path)


def test_the_errata_sheet_compiles_and_fits_the_page(catalogue, hostile, pdflatex):
    for audit, verbose in (catalogue, False), (catalogue, True), (hostile, False):
        assert pdflatex(coverhart.report(audit, "latex", verbose=verbose)) == []


def test_the_markdown_reports_mathematics_passes_katex(catalogue, katex):
    text = re.sub(r"```.*?```", "", coverhart.report(catalogue, "markdown", verbose=True), flags=re.DOTALL)
    formulas = [display or inline for display, inline in re.findall(r"\$\$(.*?)\$\$|\$([^$]+)\$", text, re.DOTALL)]
    assert len(formulas) > 100
    assert katex(formulas) is None


def test_users_text_stays_text(hostile):
    assert "\x1b" not in coverhart.report(hostile)
    html = MarkdownIt().enable("table").render(coverhart.report(hostile, "markdown"))
    assert not re.search("<script|<a |<em>", html)
    annotation, _ = coverhart.report(hostile, "github").splitlines()
    assert annotation.startswith("::error file=")
    suite = ElementTree.fromstring(coverhart.report(hostile, "junit"))[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")


def test_the_report_leads_with_equation_41(catalogue):
    first = coverhart.report(catalogue).split("\n\n")[1]
    assert all(part in first for part in ("eq41", "n = 2", "17/40", "5/12", "(3n + 5)/(2(n + 1)(n + 2)(n + 3))"))


def test_exact_numbers_in_json_are_for_sympy(catalogue):
    witnesses = [result["witness"] for result in json.loads(coverhart.report(catalogue, "json"))["results"]]
    atoms = [atom for witness in witnesses if witness for atom in witness.get("atoms", [])]
    assert atoms
    assert all(sum(map(sympy.sympify, atom["posterior"])) == 1 for atom in atoms)


def test_results_show_as_mathematics_in_jupyter(catalogue):
    assert r"\frac{3n+5}" in coverhart.derive("R(n)", problem="triangular")._repr_latex_()
    assert r"\sqrt{3}" in coverhart.bounds(error="1/3")._repr_latex_()
    assert r"\frac{17}{40}" in catalogue.results[0]._repr_markdown_()
