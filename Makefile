PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Puts a Pulumi CLI on PATH, installing one if there is none.
WITH_PULUMI := $(BIN)/python scripts/with_pulumi.py
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

LONG := tests/cloudflare $(patsubst %,tests/e2e/test_%.py,any_provider binding cases cost deploy_examples \
	dns_6 docs drift drift_job failures faults first_release fleet forecast install program_env \
	native_provider rehearsal renames saved_recipe service service_faults typescript wizard) \
	tests/forecast/test_node_bumps.py tests/codemod/test_lookups.py
FIFTY := tests/e2e/test_dns_upgrade.py::test_fifty_false_steps_become_none
BRIDGE := tests/bridge tests/twin tests/codemod/test_upgrade.py tests/codemod/test_wizard.py
ON_BOTH_CLIS := $(patsubst %,tests/e2e/test_%.py,cases cost dns_upgrade program_env rehearsal \
	service service_faults)

.PHONY: demo test test-long test-bridge twin mutation lint bench bytecode

demo: .venv/installed
	@$(WITH_PULUMI) $(BIN)/assistant demo

test: bytecode
	$(WITH_PULUMI) $(PYTEST) $(addprefix --ignore ,$(BRIDGE) $(LONG)) --deselect $(FIFTY) $(ARGS)

# Faults, fleets, the wizard, Cloudflare 6, installs and the docs' commands.
test-long: bytecode
	$(WITH_PULUMI) $(PYTEST) $(FIFTY) $(LONG) $(ARGS)

# The current CLI, the YAML host and the real Terraform bridge. Needs Go and micromamba or conda.
test-bridge: bytecode
	$(BIN)/python scripts/with_bridge.py $(PYTEST) $(BRIDGE) $(ON_BOTH_CLIS) $(ARGS)

twin: bytecode
	$(BIN)/python scripts/with_bridge.py $(BIN)/python -m tests.twin.many $(ARGS)

# Fails if a mutant of the safety decisions survives.
mutation: .venv/installed
	rm -rf mutants
	$(BIN)/mutmut run > /dev/null
	$(BIN)/mutmut results > mutants/survivors
	! grep . mutants/survivors

# Tests start the tool hundreds of times, also where Python is told to cache no bytecode.
bytecode: .venv/installed
	@$(BIN)/python -m compileall -q assistant tests/support

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# On the pinned, current CLI. For the one on PATH: make bench BENCH_CLI=with_pulumi
BENCH_CLI ?= with_bridge
bench: bytecode
	$(BIN)/python scripts/$(BENCH_CLI).py $(BIN)/python scripts/bench.py $(ARGS)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@# This SDK's build downloads its plugin if it finds pulumi on PATH, and fails if it cannot.
	PATH="$(CURDIR)/$(BIN)" $(BIN)/python -m pip install --quiet --constraint constraints.txt --no-deps pulumi-cloudflare
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,example]'
	@touch $@
