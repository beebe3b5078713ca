PYTHON ?= python3
# Where a Linux machine with no NVIDIA GPU gets torch. `make TORCH_INDEX=` skips that step.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

PIP_INSTALL = .venv/bin/python -m pip install --disable-pip-version-check

# The ordinary torch for Linux brings several GB of CUDA. An index that does not answer is given
# up at once, and the install that follows then brings torch with everything else.
define install_cpu_torch
if [ -n "$(TORCH_INDEX)" ] && [ "$$(uname -s)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1; then \
	$(PIP_INSTALL) --no-deps --retries 0 --timeout 5 --index-url "$(TORCH_INDEX)" \
		"$$(grep '^torch==' requirements.txt)" \
	|| echo "The CPU build of torch could not be fetched, so the ordinary one is installed."; \
fi
endef

.PHONY: run test install

run: install
	.venv/bin/heed serve

test: .venv/.installed-dev
	.venv/bin/python -m pytest

install: .venv/.installed

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Heed needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	@# A failed attempt leaves a python with no pip, which would pass for a finished one.
	$(PYTHON) -m venv .venv || { rm -f .venv/bin/python*; exit 1; }

.venv/.installed: requirements.txt pyproject.toml | .venv/bin/python
	@$(install_cpu_torch)
	$(PIP_INSTALL) --editable .
	@touch $@

.venv/.installed-dev: requirements.txt pyproject.toml | .venv/bin/python
	@$(install_cpu_torch)
	$(PIP_INSTALL) --editable '.[dev]'
	@touch .venv/.installed $@
