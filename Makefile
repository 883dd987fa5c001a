PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: run test lint bench browser

run: .venv/runtime.stamp
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/dev.stamp browser
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev.stamp browser
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

browser: .venv/dev.stamp
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/python -m tests.browser.nginx

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/runtime.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/dev.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/runtime.stamp
