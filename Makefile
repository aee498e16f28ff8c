PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo reference test test-slow test-outside verify lint format

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt litellm.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "AXIS needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --upgrade pip
	$(BIN)/python -m pip install --quiet --no-deps --require-hashes --requirement litellm.lock
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[device,ray,train,dev]'
	touch $@

demo: install
	$(BIN)/axis demo

reference: install
	$(BIN)/axis report examples/reference/units.csv --title "SmolLM3-3B on the bundled corpus" --out runs/reference

# Tests start many processes, and with PYTHONDONTWRITEBYTECODE each would compile AXIS again.
# Two test processes share the cores, and torch's threads would otherwise spin while they wait.
test: MARKED := not slow
test-slow: MARKED := slow
test test-slow: install
	$(BIN)/python -m compileall -q axis
	OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadfile -m '$(MARKED)'

.outside/browser_use: PACKAGES := browser-use==0.13.14
.outside/agents_sdk: PACKAGES := openai-agents==0.30.0 aiohttp playwright
.outside/%:
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet --no-compile $(PACKAGES) || (rm -r $@ && false)

# Two agents that were written elsewhere, each in an environment of its own.
test-outside: install .outside/browser_use .outside/agents_sdk
	$(BIN)/pytest --numprocesses 2 tests/outside

verify: install
	$(BIN)/axis cases verify

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
