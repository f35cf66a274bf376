# Needs only Python 3.11+ and make. Choose another interpreter with `make PYTHON=python3.12 ...`.
PYTHON ?= python3
UV_VERSION := 0.13.15
UV := .tools/uv/bin/uv
BIN := .venv/bin
# Two workers, each on one thread. tests/conftest.py groups the tests that share fixtures.
# The groups run in the folders' order: by their size, some long ones would come last and leave a core idle.
# Many tests start programs, which must not each compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
ENVIRONMENT := .venv/.synced
# What decides whether those installs work, beyond what the other tests try.
INSTALL_INPUTS := pyproject.toml uv.lock chronicle/cli/demo.py chronicle/pipeline/table.py \
	chronicle/pipeline/language_model.py chronicle/method/subediting/prompts.py \
	$(sort $(wildcard dags/*.py chronicle/orchestration/*.py)) \
	tests/installs.py tests/test_packaging.py tests/orchestration/test_own_airflow.py

.DEFAULT_GOAL := help
.PHONY: help demo test test-slow test-oldest test-services test-installs test-all programs kernels lint

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' Makefile

demo: $(ENVIRONMENT) ## Build chronicles from fictional news
	$(BIN)/chronicle demo

test: $(ENVIRONMENT) ## Run the quick tests, which need no server
	$(PYTEST)

test-slow: $(ENVIRONMENT) ## Try the real reader, the benchmarks, and long runs of nights
	$(PYTEST) -m slow

test-oldest: | $(UV) ## Run the quick tests on the oldest libraries that pyproject.toml allows
	$(UV) venv --quiet --clear --python $(PYTHON) .tools/oldest
	$(UV) pip compile --quiet --python .tools/oldest --resolution lowest-direct --all-extras pyproject.toml \
		--output-file .tools/oldest/floors.txt
	$(UV) pip install --quiet --python .tools/oldest --constraint .tools/oldest/floors.txt --group dev --editable .
	$(subst $(BIN),.tools/oldest/bin,$(PYTEST))

test-services: $(ENVIRONMENT) programs ## Test with real servers and a browser (needs micromamba or CHRONICLE_TEST_OPENSEARCH_URL)
	$(PYTEST) -m services

# One run, so that the workers load the package and build their workspaces once. The third uses the time spent waiting for servers.
test-all: $(ENVIRONMENT) programs ## Run test, test-slow and test-services together
	$(PYTEST) -n 3 -m "not installs"

test-installs: $(ENVIRONMENT) programs ## Try a clean install, a stock Airflow and Ollama, and note what they passed with
	$(PYTEST) -m installs
	sha256sum $(INSTALL_INPUTS) > tests/installs.sha256

# Or each worker would compile the sampler for itself.
kernels: $(ENVIRONMENT)
	$(PYTEST) -n 0 -q tests/tahbm/test_invariants.py tests/text/test_neighbours.py

programs:
	@test -n "$$CHRONICLE_TEST_OPENSEARCH_URL" || command -v micromamba >/dev/null || { \
		echo "These tests need OpenSearch. Put micromamba on the PATH to have it installed," \
			"or name a running server in CHRONICLE_TEST_OPENSEARCH_URL." >&2; exit 1; }
	@command -v chromium >/dev/null || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -qqy chromium; } || { \
		echo "These tests need a browser. Put chromium on the PATH." >&2; exit 1; }

lint: $(ENVIRONMENT) ## Check formatting, style, types and layers
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# An existing environment keeps its interpreter: naming another would make uv replace it.
$(ENVIRONMENT): pyproject.toml uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --locked --compile-bytecode $(if $(wildcard .venv),,--python $(PYTHON))
	@touch $@

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Chronicle needs Python 3.11 or later. Name one, as in: make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
