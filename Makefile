PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP_COMPILE = $(BIN)/uv pip compile --quiet --universal --python-version $(MIN_PYTHON) \
	--generate-hashes --no-header --no-annotate $(PIP_COMPILE_OPTIONS)

MIN_PYTHON := $(shell cat .python-version)
is_supported_python = $(shell $(1) -c \
	'import sys; sys.version_info >= ($(subst .,$(COMMA),$(MIN_PYTHON))) and print("yes")' 2>/dev/null)
COMMA = ,
VERSION_ERROR = Card Referee needs Python $(MIN_PYTHON) or newer, which $(PYTHON) is not; \
	name one, as in PYTHON=python$(MIN_PYTHON)

.PHONY: run test coverage lint system-test bench soak pins upgrade

run: $(VENV)/run.installed
	$(BIN)/card-referee serve

# The tests start many Python processes, which would each compile the package without its bytecode.
unexport PYTHONDONTWRITEBYTECODE

test: $(VENV)/test.installed
	$(BIN)/pytest --numprocesses 4

coverage: $(VENV)/dev.installed
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest --numprocesses 3 -m ""
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

lint: $(VENV)/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# This target requires root, and the Debian packages that .ci/run installs.
system-test: $(VENV)/dev.installed $(VENV)/generator/installed
	$(BIN)/pytest --numprocesses 3 -m system
	$(BIN)/pytest tests/system

# bench and soak require Linux, two cores and nginx. bench also requires wrk and Node.js 26.
bench: $(VENV)/dev.installed
	npm install --loglevel=error --engine-strict --no-package-lock --prefix bench/node
	$(BIN)/python -m bench

soak: $(VENV)/dev.installed
	$(BIN)/python -m bench.soak

# Each requirements file is constrained by the previous one, so that a development tool cannot
# force an older version of a runtime dependency.
pins: $(VENV)/dev.installed
	$(PIP_COMPILE) pyproject.toml -o requirements/run.txt
	$(PIP_COMPILE) pyproject.toml --extra telemetry -c requirements/run.txt \
		-o requirements/telemetry.txt
	$(PIP_COMPILE) pyproject.toml --extra telemetry --group dev -c requirements/telemetry.txt \
		-o requirements/dev.txt
	$(PIP_COMPILE) pyproject.toml --extra telemetry --group test -c requirements/dev.txt \
		-o requirements/test.txt
	$(PIP_COMPILE) --group generator -o requirements/generator.txt

upgrade: PIP_COMPILE_OPTIONS = --upgrade
upgrade: pins

$(VENV)/%.installed: requirements/%.txt pyproject.toml $(BIN)/pip
	$(BIN)/pip install --quiet --require-hashes -r $<
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

$(VENV)/generator/installed: requirements/generator.txt $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --require-hashes -r $<
	touch $@

# Recreate a virtual environment that an unsupported Python version created.
ifeq ($(call is_supported_python,$(BIN)/python),)
.PHONY: $(BIN)/pip
endif
$(BIN)/pip:
	$(if $(call is_supported_python,$(PYTHON)),,$(error $(VERSION_ERROR)))
	$(PYTHON) -m venv $(if $(wildcard $(VENV)/pyvenv.cfg),--clear) $(VENV)
