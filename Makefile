PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo notebook notebook-ko test test-notebooks test-spark test-oldest lint format docs
.PHONY: tutorial bench scale simulate

demo: .venv/.runs
	$(BIN)/cutline demo

notebook: .venv/.teaches
	$(BIN)/jupyter lab --notebook-dir=. docs/tutorial.ipynb

notebook-ko: .venv/.teaches
	$(BIN)/jupyter lab --notebook-dir=. docs/tutorial.ko.ipynb

test: .venv/.develops
	$(BIN)/pytest -n auto

test-notebooks: .venv/.develops .venv/.teaches
	$(BIN)/pytest -m kernel -rs tests/manual

test-spark: .venv-spark/.ready
	.venv-spark/bin/pytest -k spark tests/storage

test-oldest: .venv-oldest/.ready
	.venv-oldest/bin/pytest -n auto

lint: .venv/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.develops
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

docs: .venv/.documents
	$(BIN)/mkdocs build --strict

tutorial: .venv/.develops
	$(BIN)/python docs/tutorials.py
	$(BIN)/python examples/lesson/mathematics.py docs/images
	$(BIN)/python examples/lesson/mathematics.py docs/images --lang ko

# The peers get an environment of their own, so that they never become our dependencies.
bench: .venv-bench/.ready
	.venv-bench/bin/python -m compileall -q src
	.venv-bench/bin/python -m benchmarks.speed $(ONLY)

scale: .venv-bench/.ready
	.venv-bench/bin/python -m benchmarks.scale $(ONLY)

simulate: .venv/.develops
	$(BIN)/python -m benchmarks.simulation $(ONLY)

.venv/.runs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.develops: .venv/.runs
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

.venv/.teaches: .venv/.runs
	$(BIN)/python -m pip install --quiet --editable '.[tutorial]'
	touch $@

.venv/.documents: .venv/.runs
	$(BIN)/python -m pip install --quiet --editable '.[docs]'
	touch $@

.venv-spark/.ready: pyproject.toml
	$(PYTHON) -m venv .venv-spark
	.venv-spark/bin/python -m pip install --quiet --editable '.[spark]' hypothesis pytest
	touch $@

# The lowest version that pyproject.toml allows of each dependency.
.venv-oldest/.ready: pyproject.toml
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > .venv-oldest/oldest.txt
	.venv-oldest/bin/python -m pip install --quiet --editable '.[dev]' --constraint .venv-oldest/oldest.txt
	touch $@

.venv-bench/.ready: pyproject.toml benchmarks/peers.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable . --requirement benchmarks/peers.txt
	@# It runs on NumPy 2, but its metadata would put every contender on NumPy 1.
	.venv-bench/bin/python -m pip install --quiet --no-deps pysubgroup==0.9.0
	touch $@
