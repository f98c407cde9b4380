PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint format bench simulate

demo: .venv/.runs
	$(BIN)/cutline demo

test: .venv/.develops
	$(BIN)/pytest -n auto

lint: .venv/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.develops
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# The peers get an environment of their own, so that they never become our dependencies.
bench: .venv-bench/.ready
	.venv-bench/bin/python -m compileall -q src
	.venv-bench/bin/python -m benchmarks.speed $(ONLY)

simulate: .venv/.runs
	$(BIN)/python -m benchmarks.simulation $(ONLY)

.venv/.runs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.develops: .venv/.runs
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

.venv-bench/.ready: pyproject.toml benchmarks/peers.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable . --requirement benchmarks/peers.txt
	touch $@
