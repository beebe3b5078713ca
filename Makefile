PYTHON ?= python3

.PHONY: run test install

run: install
	.venv/bin/heed serve

test: .venv/.installed-dev
	.venv/bin/python -m pytest

install: .venv/.installed

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Heed needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: requirements.txt pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --disable-pip-version-check --editable '.[dev]'
	@touch .venv/.installed $@
