VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin

.PHONY: demo test test-models benchmark platforms lock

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

# These download the picture, multilingual and alt-text models: 4 GB.
test-models: .venv/.tests
	$(BIN)/pytest -q -m pixel_model

benchmark: .venv/.tests
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/speed.py everything

# Checks that an install resolves to wheels on each supported system. Needs uv.
platforms:
	for platform in aarch64-apple-darwin x86_64-pc-windows-msvc \
		x86_64-manylinux_2_28 aarch64-manylinux_2_28; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile -q pyproject.toml --only-binary :all: \
			--python-version $(VERSION) --python-platform $$platform >/dev/null || exit 1; \
		echo "$$platform: wheels for everything"; done

# Pins every development version. Needs uv.
lock:
	uv pip compile -q pyproject.toml --all-extras --group dev --universal --python-version $(VERSION) \
		--upgrade --no-header --no-annotate -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Unpinned, since some systems have only older wheels.
.venv/.runs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --prefer-binary -e .
	touch $@

.venv/.tests: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements-dev.txt -e .
	touch $@
