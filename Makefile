PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit test lint bench docs

audit: .venv/installed
	@$(BIN)/coverhart audit

test: .venv/developing
	$(BIN)/pytest -q -n 2

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/developing
	$(BIN)/python -m tests.benchmarks

docs: .venv/installed
	$(BIN)/coverhart render README.md docs/*.md docs/examples/paper.tex

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/developing: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
