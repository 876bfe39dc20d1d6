PYTHON ?= python3
BIN := .venv/bin
# Puts a Pulumi CLI on PATH, installing one if there is none.
WITH_PULUMI := $(BIN)/python scripts/with_pulumi.py
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

LONG := $(patsubst %,tests/e2e/test_%.py,binding deploy_examples dns_6 docs faults fleet forecast install rehearsal saved_recipe)
ON_BOTH_CLIS := $(addprefix tests/e2e/test_,dns_upgrade.py cases.py rehearsal.py)

.PHONY: demo test test-long test-bridge lint bench

demo: .venv/installed
	@$(WITH_PULUMI) $(BIN)/assistant demo

test: .venv/installed
	$(WITH_PULUMI) $(PYTEST) $(addprefix --ignore ,tests/bridge $(LONG)) $(ARGS)

# Faults, fleets, installs and the docs' commands.
test-long: .venv/installed
	$(WITH_PULUMI) $(PYTEST) $(LONG) $(ARGS)

# The current CLI, the YAML host and the real Terraform bridge. Needs Go and micromamba or conda.
test-bridge: .venv/installed
	$(BIN)/python scripts/with_bridge.py $(PYTEST) tests/bridge $(ON_BOTH_CLIS) $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# On the pinned, current CLI. For the one on PATH: make bench BENCH_CLI=with_pulumi
BENCH_CLI ?= with_bridge
bench: .venv/installed
	$(BIN)/python scripts/$(BENCH_CLI).py $(BIN)/python scripts/bench.py $(ARGS)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@# This SDK's build downloads its plugin if it finds pulumi on PATH, and fails if it cannot.
	PATH="$(CURDIR)/$(BIN)" $(BIN)/python -m pip install --quiet --constraint constraints.txt --no-deps pulumi-cloudflare
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,example]'
	@touch $@
