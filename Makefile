PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test benchmark lock

demo: .venv/.runs
	$(BIN)/limner illustrate examples/article.md --pictures examples/pictures --no-pixels \
		-o build/demo/article.html --overwrite
	$(BIN)/limner explain bird --pictures examples/pictures --no-pixels \
		-o build/demo/bird.html --overwrite
	@echo "Open build/demo/article.html and build/demo/bird.html in a browser."

test: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

benchmark: .venv/.tests
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/speed.py everything

# Pins every development version. Needs uv.
lock:
	uv pip compile -q pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c requirements-dev.txt -e .
	touch $@

.venv/.tests: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements-dev.txt -e .
	touch $@
