PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-heavy test-training test-install test-all lint

demo: $(VENV)/.installed-base
	$(BIN)/prosum demo --output demo-output

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not heavy"

test-heavy: $(VENV)/.installed-all
	. .ci/install-engines && $(BIN)/python -m pytest -n 2 --dist worksteal -m "heavy and not training and not install"

# PyTorch has an environment of its own: other libraries import it wherever they find it.
test-training: $(VENV)/.installed-all
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venvs/training
	$(BIN)/uv pip install --quiet --python .venvs/training --editable '.[test,training]'
	.venvs/training/bin/python -m pytest -m training

test-install: $(VENV)/.installed-all
	$(BIN)/python -m pytest -m install

test-all: test test-heavy test-training test-install

lint: $(VENV)/.installed-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf .lint && mkdir -p .lint/prosum  # the two folders, as the one package that they install as
	ln -s "$(CURDIR)"/pipeline/* "$(CURDIR)/transforms" .lint/prosum
	MYPYPATH=.lint $(BIN)/mypy
	PYTHONPATH=.lint $(BIN)/lint-imports --no-cache

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "prosum needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

EXTRAS-test := [test]
EXTRAS-all := [test,dev,s3]

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS-$*)'
	touch $@
