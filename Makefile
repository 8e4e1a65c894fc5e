PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Tests look here for the open data and worked cases.
ICU_MODELS_SHARED ?= ../shared
export ICU_MODELS_SHARED
# What `icu-models fetch all` wrote, or the data beside the worked cases.
DATA ?= $(firstword $(wildcard data $(ICU_MODELS_SHARED)/data) data)
SICULA_DATA := $(DATA)/challenge-2012 $(DATA)/eicu-demo
LDSS_DATA := $(addprefix $(DATA)/,challenge-2019 challenge-2012 eicu-demo mimic-iii-demo)
TRAINED := icu_models/trained

.PHONY: run test lint wheel-check models evidence reference bench

run: $(VENV)/.runtime
	$(BIN)/icu-models app $(ARGS)

test: $(VENV)/.development
	$(BIN)/python -m pytest --numprocesses 2 $(ARGS)

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(VENV)/.development
	$(BIN)/python -m tests.installed $(ARGS)

# Rebuild the shipped models, then their stored results, from the open data.
models: $(VENV)/.development
	$(BIN)/icu-models train sicula $(SICULA_DATA) --name "SICULA 2.0" --out $(TRAINED)/sicula.icumodel
	$(BIN)/icu-models train ldss $(LDSS_DATA) --out $(TRAINED)/ldss.icumodel
	$(MAKE) reference

evidence: $(VENV)/.development
	$(BIN)/icu-models reproduce sicula $(SICULA_DATA) --outer-folds 5 --folds 3 --out build/evidence
	$(BIN)/icu-models reproduce ldss $(LDSS_DATA) $(DATA)/mimic-iv-demo --out build/evidence
	cp build/evidence/*-evidence.json $(TRAINED)/
	$(MAKE) reference

# Rewrite the templates and the generated parts of the manual.
reference: $(VENV)/.development
	$(BIN)/python -m tools.reference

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
