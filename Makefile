PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Tests look here for the open data and worked cases.
ICU_MODELS_SHARED ?= ../shared
export ICU_MODELS_SHARED
# What `icu-models fetch all` wrote, or the data beside the worked cases.
DATA ?= $(firstword $(wildcard data $(ICU_MODELS_SHARED)/data) data)
TRAINED := icu_models/trained

.PHONY: run test lint wheel-check models evidence bench

run: $(VENV)/.runtime
	$(BIN)/icu-models app $(ARGS)

test: $(VENV)/.development
	$(BIN)/python -m pytest --numprocesses 2 --dist loadgroup $(ARGS)

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(VENV)/.development
	$(BIN)/python -m tests.installed $(ARGS)

bench: $(VENV)/.development
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

$(VENV)/.development: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[train,dask,dev]"
	touch $@ $(VENV)/.runtime
