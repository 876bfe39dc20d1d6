PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Puts a Pulumi CLI on PATH, installing one if there is none.
WITH_PULUMI := $(BIN)/python scripts/with_pulumi.py
# Adds the current CLI, the YAML host and the Terraform bridge. Needs Go, and micromamba or conda.
WITH_BRIDGE := $(BIN)/python scripts/with_bridge.py
# Adds pulumi-kubernetes and a Kubernetes control plane to the current CLI. Needs the same.
WITH_CLUSTER := $(BIN)/python scripts/with_cluster.py
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

# Tests start Python thousands of times, so let it keep its bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-long test-bridge test-cluster test-exhaustive record tools twin mutation lint bench

demo: .venv/installed
	@$(WITH_PULUMI) $(BIN)/assistant demo

# Markers decide which target runs a test: see docs/testing.md.
test: .venv/installed
	$(WITH_PULUMI) $(PYTEST) -m "not (slow or bridge or exhaustive)" $(ARGS)

test-long: .venv/installed
	$(WITH_PULUMI) $(PYTEST) -m "slow and not (bridge or cluster or exhaustive)" $(ARGS)

test-bridge: .venv/installed
	$(WITH_BRIDGE) $(PYTEST) -m "(bridge or smoke) and not exhaustive" $(ARGS)

test-cluster: .venv/installed
	$(WITH_CLUSTER) $(BIN)/python -m pytest -m cluster tests/cluster $(ARGS)

test-exhaustive: .venv/installed
	$(WITH_BRIDGE) $(PYTEST) -m exhaustive $(ARGS)

# Asks the installed Cloudflare plugins for the answers that tests/recordings/answers lacks.
record: .venv/installed
	ASSISTANT_TEST_RECORD=1 $(BIN)/python -m pytest -m "not (slow or bridge)" tests/cloudflare

# Builds and installs what test-bridge needs, ahead of time.
tools: .venv/installed
	$(WITH_BRIDGE) pulumi version

twin: .venv/installed
	$(WITH_BRIDGE) $(BIN)/python -m tests.twin.many $(ARGS)

# Fails if a mutant of the safety decisions survives.
mutation: .venv/installed
	rm -rf mutants
	$(BIN)/mutmut run > /dev/null
	$(BIN)/mutmut results > mutants/survivors
	! grep . mutants/survivors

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
