# Needs only Python 3.11+ and make. Uses uv where it is installed, and otherwise venv and pip.
PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null)
NEW_VENV := $(if $(UV),uv venv --quiet --python $(PYTHON),$(PYTHON) -m venv)
# $(call install,VENV,WHAT)
install = $(if $(UV),uv pip install --python $(1)/bin/python,$(1)/bin/python -m pip install) --quiet -c constraints.txt $(2)
# uv leaves compiling to the first import. If that may not be saved, every process compiles the libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint test-wheel test-live benchmark constraints

run: .venv/.installed  ## The main job on the sample manuals. Pass flags as ARGS="--model ...".
	@$(BIN)/worksample run reference_docs/samples $(ARGS)

test: lint
	$(BIN)/pytest -q -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-wheel: .venv/.installed-dev  ## Install the built wheel, and run the main job from an empty folder.
	rm -rf dist
	$(if $(UV),uv build --quiet,$(BIN)/python -m build) --wheel
	$(NEW_VENV) dist/venv
	$(call install,dist/venv,dist/*.whl)
	empty=$$(mktemp -d) && cd "$$empty" && "$(CURDIR)/dist/venv/bin/worksample" run --per-level 1 && rm -r "$$empty"

test-live: .venv/.installed-dev  ## Slow: probes a small real model. Needs `transformers serve` on PATH.
	$(BIN)/pytest -q -m live tests/live

BENCHMARK := generated/benchmark
BENCHMARK_RUN := generated/runs/benchmark$(if $(SEED),-$(SEED))
benchmark: .venv/.installed  ## Rebuild the benchmark from its blueprints. With SEED=1, make fresh tasks in generated/runs.
	$(BIN)/worksample run $(BENCHMARK)/blueprints --config $(BENCHMARK)/worksample.yaml --seed $(or $(SEED),0) --out $(BENCHMARK_RUN)
ifndef SEED
	rm -rf $(BENCHMARK)/dataset && cp -R $(BENCHMARK_RUN)/dataset $(BENCHMARK)/dataset
	$(BIN)/python -c 'import worksample; print(worksample.load("$(BENCHMARK)").info.funnel.model_dump_json(indent=2))' >$(BENCHMARK)/funnel.json
endif

constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate -qo constraints.txt

$(BIN)/python:
	$(NEW_VENV) .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,.venv,-e .)
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,.venv,-e ".[dev]")
	@touch $@ .venv/.installed
